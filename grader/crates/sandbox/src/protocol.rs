//! The messages between salto and a launcher, and the socket that carries them and their descriptors.

use std::ffi::CString;
use std::io::{self, IoSlice, IoSliceMut};
use std::mem::MaybeUninit;
use std::os::fd::{AsFd, BorrowedFd, OwnedFd};
use std::time::Duration;

use rustix::event::{PollFd, PollFlags, poll};
use rustix::io::retry_on_intr;
use rustix::net::{
    RecvAncillaryBuffer, RecvAncillaryMessage, RecvFlags, SendAncillaryBuffer,
    SendAncillaryMessage, SendFlags, recvmsg, sendmsg,
};
use salto_model::{ByteSize, End};
use serde::de::DeserializeOwned;
use serde::{Deserialize, Serialize};

use crate::protection::Confinement;
use crate::{Denied, Limit, Limits};

/// The launcher's first message.
#[derive(Serialize, Deserialize)]
pub(crate) enum Greeting {
    /// The descriptor of the runs' working folder comes with it.
    Ready {
        /// That folder's path, as runs see it.
        home: CString,
        confinement: Confinement,
        /// Whether the seccomp filter can pass calls to the launcher.
        supervised: bool,
    },
    /// The step of the set-up that failed, and how.
    Failed(String),
}

#[derive(Serialize, Deserialize)]
pub(crate) enum Request {
    /// Remove the last run's cap on the scratch folder, then answer `()`.
    RemoveDiskCap,
    Run(RunRequest),
    /// Report on the run that is going on. If that has ended, its own report is the only answer.
    Inspect,
    /// End the run that is going on, if there is one.
    Stop,
}

/// A run to make. Standard input comes with it and, in an interaction, standard output.
#[derive(Serialize, Deserialize)]
pub(crate) struct RunRequest {
    pub argv: Vec<CString>,
    pub env: Vec<CString>,
    pub readable: Vec<CString>,
    pub limits: Limits,
    pub stack: Option<ByteSize>,
}

#[derive(Serialize, Deserialize)]
pub(crate) enum Reply {
    Ran(Report),
    Inspected(Inspection),
    /// `execve` failed with this error number.
    NotStarted(i32),
    /// The host's disk had less room than the run was allowed to use.
    DiskFull,
    /// The launcher failed, and exits.
    Failed(String),
}

#[derive(Serialize, Deserialize)]
pub(crate) struct Report {
    pub end: End,
    pub exceeded: Option<Limit>,
    pub cpu: Duration,
    pub wall: Duration,
    pub idle: bool,
    pub memory: ByteSize,
    pub denied: Option<Denied>,
    /// Whether the next run needs a new launcher, with a new scratch folder.
    pub needs_restart: bool,
    /// On the monotonic clock, which all launchers share.
    pub ended_at: Duration,
    /// Standard output and standard error; `None` stands for a memory file sent with the message.
    pub streams: [Option<Vec<u8>>; 2],
}

/// A run that goes on.
#[derive(Serialize, Deserialize)]
pub(crate) struct Inspection {
    /// Of all its processes, since it began.
    pub cpu: Duration,
    /// The peak, since it began.
    pub memory: ByteSize,
    /// Whether only its first process is left, and nothing has been put outside its working folder.
    pub is_clean: bool,
    /// As in [`Report`], since the last inspection.
    pub streams: [Option<Vec<u8>>; 2],
}

const HEADER: usize = size_of::<u32>();
const CONTROL: usize = rustix::cmsg_space!(ScmRights(2));

/// One end of the socket.
#[derive(Debug)]
pub(crate) struct Channel {
    socket: OwnedFd,
    buffer: Vec<u8>,
}

impl Channel {
    pub fn new(socket: OwnedFd) -> Self {
        Self {
            socket,
            buffer: vec![0; 4096],
        }
    }

    pub fn send(&self, message: &impl Serialize, fds: &[BorrowedFd]) -> io::Result<()> {
        let mut bytes = Vec::with_capacity(1024);
        bytes.extend([0; HEADER]);
        let mut bytes = postcard::to_extend(message, bytes).map_err(io::Error::other)?;
        let length = u32::try_from(bytes.len()).map_err(io::Error::other)?;
        bytes[..HEADER].copy_from_slice(&length.to_ne_bytes());

        let mut space = [MaybeUninit::uninit(); CONTROL];
        let mut control = SendAncillaryBuffer::new(&mut space);
        if !fds.is_empty() {
            control.push(SendAncillaryMessage::ScmRights(fds));
        }
        let mut rest = &bytes[..];
        while !rest.is_empty() {
            let data = [IoSlice::new(rest)];
            let sent =
                retry_on_intr(|| sendmsg(self.as_fd(), &data, &mut control, SendFlags::NOSIGNAL))?;
            rest = &rest[sent..];
            control.clear();
        }
        Ok(())
    }

    pub fn receive<T: DeserializeOwned>(&mut self) -> io::Result<(T, Vec<OwnedFd>)> {
        // Waiting in `recvmsg` would cost a needless wake-up each time that the other end reads.
        retry_on_intr(|| poll(&mut [PollFd::new(&self.socket, PollFlags::IN)], None))?;
        let mut fds = Vec::new();
        let (mut have, mut length) = (0, HEADER);
        while have < length {
            let mut space = [MaybeUninit::uninit(); CONTROL];
            let mut control = RecvAncillaryBuffer::new(&mut space);
            let mut data = [IoSliceMut::new(&mut self.buffer[have..length])];
            let flags = RecvFlags::CMSG_CLOEXEC;
            let received = retry_on_intr(|| recvmsg(&self.socket, &mut data, &mut control, flags))?;
            if received.bytes == 0 {
                return Err(io::Error::new(io::ErrorKind::UnexpectedEof, "it has ended"));
            }
            for message in control.drain() {
                if let RecvAncillaryMessage::ScmRights(rights) = message {
                    fds.extend(rights);
                }
            }
            have += received.bytes;
            if let Some(header) = self.buffer[..have].first_chunk() {
                length = u32::from_ne_bytes(*header) as usize;
                self.buffer.resize(length.max(self.buffer.len()), 0);
            }
        }
        let message = postcard::from_bytes(&self.buffer[HEADER..length]);
        Ok((message.map_err(io::Error::other)?, fds))
    }
}

impl AsFd for Channel {
    fn as_fd(&self) -> BorrowedFd<'_> {
        self.socket.as_fd()
    }
}
