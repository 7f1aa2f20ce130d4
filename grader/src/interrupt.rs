//! Ctrl-C and requests to terminate, where they should not end salto at once.

use std::io;
use std::sync::atomic::{AtomicBool, Ordering};
use std::sync::{Arc, LazyLock};

use signal_hook::consts::{SIGINT, SIGTERM};

/// A flag that is set from now on by Ctrl-C or a request to terminate, which no longer end salto.
/// The search then ends as soon as its current runs do. A second signal ends salto at once.
pub fn flag() -> io::Result<Arc<AtomicBool>> {
    let flag = Arc::default();
    for signal in [SIGINT, SIGTERM] {
        signal_hook::flag::register_conditional_default(signal, Arc::clone(&flag))?;
        signal_hook::flag::register(signal, Arc::clone(&flag))?;
    }
    Ok(flag)
}

/// Does the brief `work`, and ignores those signals until it is done.
pub fn ignore_during<T>(work: impl FnOnce() -> T) -> io::Result<T> {
    // A handler cannot be taken back, so it is told when to end salto after all.
    static MAY_END: LazyLock<Arc<AtomicBool>> = LazyLock::new(Arc::default);
    MAY_END.store(false, Ordering::SeqCst);
    for signal in [SIGINT, SIGTERM] {
        signal_hook::flag::register_conditional_default(signal, Arc::clone(&MAY_END))?;
    }
    let result = work();
    MAY_END.store(true, Ordering::SeqCst);
    Ok(result)
}
