//! Whose fault an error is.

/// An error that is either the user's mistake (exit status 2) or a fault of the grader (status 3,
/// or JE).
pub trait Blame: std::error::Error {
    /// Whether the user can put it right by changing the command or its files.
    fn is_users_mistake(&self) -> bool;
}

/// An I/O error that nobody has classified is the grader's fault.
impl Blame for std::io::Error {
    fn is_users_mistake(&self) -> bool {
        false
    }
}
