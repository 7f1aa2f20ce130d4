//! Assembles a seccomp program. The libraries for this allow one action per filter and cannot pass
//! a call to a listener.

use std::ffi::c_long;

use libc::{
    BPF_ABS, BPF_ALU, BPF_AND, BPF_JEQ, BPF_JMP, BPF_JSET, BPF_LD, BPF_RET, BPF_W, sock_filter,
};

#[cfg(target_arch = "x86_64")]
const NATIVE: u32 = 0xc000_003e;
#[cfg(target_arch = "aarch64")]
const NATIVE: u32 = 0xc000_00b7;

/// Offsets in `struct seccomp_data`.
const NUMBER: u32 = 0;
const ARCHITECTURE: u32 = 4;
const fn argument(index: u32) -> u32 {
    16 + 8 * index
}

#[derive(Clone, Copy)]
pub(super) enum Action {
    Allow,
    /// Pass the call to the supervisor.
    Notify,
    /// Return this error number.
    Fail(i32),
}

/// A test of the argument with the given index. All but `IsWide` see its low 32 bits.
#[derive(Clone, Copy)]
pub(super) enum Test {
    Is(u32, i32),
    IsWide(u32, u64),
    HasAny(u32, i32),
    /// A mask, then the value that must be left.
    Masked(u32, i32, i32),
}

/// Rules in order; the first that matches decides. Between rules the accumulator holds the call's
/// number. Numbers match exactly, so an x32 call, which has a high bit set, matches no rule.
pub(super) struct Program(Vec<sock_filter>);

impl Program {
    pub fn new() -> Self {
        let kill = statement(BPF_RET, libc::SECCOMP_RET_KILL_PROCESS);
        Self(vec![
            load(ARCHITECTURE),
            jump(BPF_JEQ, NATIVE, 1, 0),
            kill,
            load(NUMBER),
        ])
    }

    pub fn always(&mut self, calls: &[c_long], action: Action) {
        for chunk in calls.chunks(usize::from(u8::MAX)) {
            for (index, call) in chunk.iter().enumerate() {
                let later = chunk.len() - 1 - index;
                self.0
                    .push(jump(BPF_JEQ, *call as u32, later, usize::from(later == 0)));
            }
            self.0.push(action.code());
        }
    }

    pub fn when(&mut self, call: c_long, cases: &[(Test, Action)], otherwise: Action) {
        let mut body: Vec<_> = cases
            .iter()
            .flat_map(|(test, action)| test.then(*action))
            .collect();
        body.push(otherwise.code());
        self.0.push(jump(BPF_JEQ, call as u32, 0, body.len()));
        self.0.extend(body);
    }

    pub fn allow_if_argument(&mut self, index: u32, value: u64) {
        self.0
            .extend(Test::IsWide(index, value).then(Action::Allow));
        self.0.push(load(NUMBER));
    }

    pub fn finish(mut self) -> Vec<sock_filter> {
        self.0.push(Action::Fail(libc::ENOSYS).code());
        self.0
    }
}

impl Action {
    fn code(self) -> sock_filter {
        let value = match self {
            Self::Allow => libc::SECCOMP_RET_ALLOW,
            Self::Notify => libc::SECCOMP_RET_USER_NOTIF,
            Self::Fail(number) => libc::SECCOMP_RET_ERRNO | number as u32,
        };
        statement(BPF_RET, value)
    }
}

impl Test {
    /// Code that takes `action` if the test holds, and otherwise goes on.
    fn then(self, action: Action) -> Vec<sock_filter> {
        let is = |value: u32| jump(BPF_JEQ, value, 0, 1);
        let mut code = match self {
            Self::Is(index, value) => vec![load(argument(index)), is(value as u32)],
            Self::IsWide(index, value) => vec![
                load(argument(index)),
                jump(BPF_JEQ, value as u32, 0, 3),
                load(argument(index) + 4),
                is((value >> 32) as u32),
            ],
            Self::HasAny(index, bits) => {
                vec![load(argument(index)), jump(BPF_JSET, bits as u32, 0, 1)]
            }
            Self::Masked(index, mask, value) => {
                vec![
                    load(argument(index)),
                    statement(BPF_ALU | BPF_AND, mask as u32),
                    is(value as u32),
                ]
            }
        };
        code.push(action.code());
        code
    }
}

fn load(offset: u32) -> sock_filter {
    statement(BPF_LD | BPF_W | BPF_ABS, offset)
}

fn statement(code: u32, k: u32) -> sock_filter {
    sock_filter {
        code: code as u16,
        jt: 0,
        jf: 0,
        k,
    }
}

fn jump(condition: u32, k: u32, if_true: usize, if_false: usize) -> sock_filter {
    let skip = |count| u8::try_from(count).expect("a rule is shorter than 256 instructions");
    sock_filter {
        code: (BPF_JMP | condition) as u16,
        jt: skip(if_true),
        jf: skip(if_false),
        k,
    }
}
