//! A run's bucket, in which bytes are named by their hash.

use std::io::{self, Read};
use std::path::PathBuf;
use std::sync::Arc;

use async_nats::Client;
use async_nats::jetstream::object_store::{Object, ObjectStore};
use blake3::Hash;
use salto_judge::Judge;
use salto_model::{ByteSize, Content};
use serde::Serialize;
use serde::de::DeserializeOwned;
use tokio::io::AsyncReadExt;
use tokio::sync::mpsc;
use tokio::time::timeout;

use crate::error::Trouble;
use crate::message;
use crate::server::{Server, TIMEOUT};

/// The size of the pieces that objects are kept in.
pub(crate) const PIECE: usize = 128 << 10;
/// The largest ticket, report or description of a problem.
pub(crate) const LARGEST_MESSAGE: ByteSize = ByteSize::mib(512);
const DAMAGED: &str = "what arrived does not match its hash: it was damaged on the way, or the file changed while the command ran";

#[derive(Clone)]
pub(crate) struct Objects {
    bucket: ObjectStore,
    client: Client,
}

impl Objects {
    pub fn new(bucket: ObjectStore, server: &Server) -> Self {
        let client = server.client.clone();
        Self { bucket, client }
    }

    pub async fn put(&self, hash: Hash, content: &Content) -> Result<(), Trouble> {
        let name = hash.to_hex();
        match content {
            Content::File(path) => {
                let file = tokio::fs::File::open(path).await;
                let mut file = file.map_err(|cause| format!("{}: {cause}", path.display()))?;
                self.bucket.put(name.as_str(), &mut file).await?
            }
            Content::Bytes(bytes) => self.bucket.put(name.as_str(), &mut &bytes[..]).await?,
        };
        Ok(())
    }

    pub async fn open(&self, hash: Hash, most: ByteSize) -> Result<Download, Trouble> {
        let object = self.bucket.get(hash.to_hex().as_str()).await?;
        Ok(Download {
            object,
            hash,
            room: most.0,
        })
    }

    /// `value` as the payload of a message: its JSON, or where that is too long, the hash of it.
    pub async fn wrap(&self, value: &impl Serialize) -> Result<Vec<u8>, Trouble> {
        let json = message::write(value);
        if json.len() <= self.client.max_payload() / 2 {
            return Ok(json);
        }
        let hash = blake3::hash(&json);
        // Putting it again would pull it from under whoever is reading it.
        if self.bucket.info(hash.to_hex().as_str()).await.is_err() {
            self.put(hash, &json.into()).await?;
        }
        Ok(hash.to_hex().as_bytes().to_vec())
    }

    /// The reverse of [`Self::wrap`].
    pub async fn unwrap<T: DeserializeOwned>(&self, payload: &[u8]) -> Result<T, Trouble> {
        let Ok(hash) = Hash::from_hex(payload) else {
            return Ok(serde_json::from_slice(payload)?);
        };
        let (mut download, mut json) = (self.open(hash, LARGEST_MESSAGE).await?, Vec::new());
        while let Some(piece) = download.next().await? {
            json.extend(piece);
        }
        if blake3::hash(&json) != hash {
            return Err(DAMAGED.into());
        }
        Ok(serde_json::from_slice(&json)?)
    }
}

/// An object on its way here.
pub(crate) struct Download {
    object: Object,
    hash: Hash,
    room: u64,
}

impl Download {
    async fn next(&mut self) -> io::Result<Option<Vec<u8>>> {
        let mut piece = Vec::with_capacity(PIECE);
        let count = timeout(TIMEOUT * 4, self.object.read_buf(&mut piece)).await??;
        self.room = (self.room.checked_sub(count as u64))
            .ok_or_else(|| io::Error::other("it is larger than this machine allows"))?;
        Ok((count > 0).then_some(piece))
    }

    /// Streams it into the store of `judge`, checks it, and returns its file there.
    pub async fn save(mut self, judge: Arc<Judge>) -> Result<PathBuf, Trouble> {
        let (sender, pieces) = mpsc::channel(4);
        let reader = Pieces {
            pieces,
            current: io::Cursor::default(),
        };
        let writing = tokio::task::spawn_blocking(move || judge.store().put_blob(reader));
        loop {
            // On an error the sender is dropped before the end, so no file is left.
            let piece = self.next().await?;
            let is_last = piece.is_none();
            if sender.send(piece).await.is_err() || is_last {
                break;
            }
        }
        match writing.await?? {
            (hash, path) if hash == self.hash => Ok(path),
            _ => Err(DAMAGED.into()),
        }
    }
}

/// The blocking end of a download. `None` marks its end.
struct Pieces {
    pieces: mpsc::Receiver<Option<Vec<u8>>>,
    current: io::Cursor<Vec<u8>>,
}

impl Read for Pieces {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        if self.current.position() == self.current.get_ref().len() as u64 {
            let piece = self.pieces.blocking_recv();
            let piece = piece.ok_or(io::ErrorKind::UnexpectedEof)?;
            self.current = io::Cursor::new(piece.unwrap_or_default());
        }
        Read::read(&mut self.current, buffer)
    }
}
