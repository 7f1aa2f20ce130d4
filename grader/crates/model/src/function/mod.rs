//! Functions that a submission implements: their signatures, calls and values.

mod call;
mod exception;
mod reader;
mod signature;
mod value;

pub use call::{Call, CallError, CallResult};
pub use exception::is_same_exception;
pub use reader::SyntaxError;
pub use signature::{Parameter, Signature, Type};
pub use value::Value;
