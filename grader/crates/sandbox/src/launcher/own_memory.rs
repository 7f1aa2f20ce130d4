//! Keeps the launcher's resident memory small, however large salto's executable is.
//!
//! The kernel starts a run's peak memory from that of the process that executed it, so the
//! launcher's own peak is the least that can be reported for any run.

use std::ffi::{c_int, c_void};
use std::fs::File;
use std::io::{self, Write};
use std::ops::Range;
use std::os::fd::AsRawFd;
use std::slice;

use rustix::fs::{MemfdFlags, memfd_create};

use crate::system::page_size;

/// The whole pages of the loaded files that never change, by where their bytes are kept.
#[derive(Default)]
struct ReadOnlyPages {
    in_files: Vec<Range<usize>>,
    /// The executable's tables of pointers, which the loader filled in.
    relocated: Option<Range<usize>>,
}

impl ReadOnlyPages {
    fn find() -> Self {
        unsafe extern "C" fn record(
            object: *mut libc::dl_phdr_info,
            _: usize,
            found: *mut c_void,
        ) -> c_int {
            // SAFETY: the loader passes a valid description, and `find` passed `found`.
            let (base, headers, found) = unsafe {
                let object = &*object;
                let headers = slice::from_raw_parts(object.dlpi_phdr, object.dlpi_phnum.into());
                (
                    object.dlpi_addr,
                    headers,
                    &mut *found.cast::<ReadOnlyPages>(),
                )
            };
            let is_executable = found.in_files.is_empty();
            for header in headers {
                let start = base.wrapping_add(header.p_vaddr);
                let end = (start + header.p_memsz) / page_size() * page_size();
                let pages = start.next_multiple_of(page_size()) as usize..end as usize;
                match header.p_type {
                    _ if pages.is_empty() => {}
                    libc::PT_LOAD if header.p_flags & libc::PF_W == 0 => found.in_files.push(pages),
                    libc::PT_GNU_RELRO if is_executable => found.relocated = Some(pages),
                    _ => {}
                }
            }
            0
        }
        let mut found = Self::default();
        // SAFETY: `record` casts the pointer back to its type, and uses it only during this call.
        unsafe { libc::dl_iterate_phdr(Some(record), (&raw mut found).cast()) };
        found
    }
}

pub(super) struct OwnMemory {
    /// Pages that come back by themselves when they are next needed.
    releasable: Vec<Range<usize>>,
    /// Writing 5 to it resets the peak.
    clear_refs: Option<File>,
}

impl OwnMemory {
    /// Must be called while `/proc` is still the host's.
    pub fn new() -> Self {
        let ReadOnlyPages {
            in_files: mut releasable,
            relocated,
        } = ReadOnlyPages::find();
        releasable.extend(relocated.filter(|pages| move_to_file(pages).is_ok()));
        let clear_refs = File::options()
            .write(true)
            .open("/proc/self/clear_refs")
            .ok();
        Self {
            releasable,
            clear_refs,
        }
    }

    /// Drops the pages that only set-up or a long run needed. If this fails, small runs are only
    /// reported as a little larger.
    pub fn release(&self) {
        for pages in &self.releasable {
            // SAFETY: these pages are read-only copies of files, so their contents stay the same.
            unsafe { libc::madvise(pages.start as *mut c_void, pages.len(), libc::MADV_DONTNEED) };
        }
        if let Some(mut file) = self.clear_refs.as_ref() {
            let _ = file.write(b"5");
        }
    }
}

/// Replaces read-only `pages` with a mapping of a file that holds the same bytes.
fn move_to_file(pages: &Range<usize>) -> io::Result<()> {
    let mut file = File::from(memfd_create(c"salto", MemfdFlags::CLOEXEC)?);
    // SAFETY: the pages are mapped, readable and constant.
    file.write_all(unsafe { slice::from_raw_parts(pages.start as *const u8, pages.len()) })?;
    let (address, flags) = (
        pages.start as *mut c_void,
        libc::MAP_PRIVATE | libc::MAP_FIXED,
    );
    // SAFETY: the new mapping has the contents and the protection of the one that it replaces.
    let mapped = unsafe {
        libc::mmap(
            address,
            pages.len(),
            libc::PROT_READ,
            flags,
            file.as_raw_fd(),
            0,
        )
    };
    if mapped == libc::MAP_FAILED {
        Err(io::Error::last_os_error())
    } else {
        Ok(())
    }
}
