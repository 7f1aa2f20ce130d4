//! Functions that a submission implements: their signatures, calls and values.

mod call;
mod reader;
mod signature;
mod value;

pub use call::{Call, CallError, CallResult};
pub use reader::SyntaxError;
pub use signature::{Parameter, Signature, Type};
pub use value::Value;
