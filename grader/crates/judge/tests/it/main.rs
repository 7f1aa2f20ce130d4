//! The parts of the judge that need no process. The rest is tested through the salto command.

mod compare;
