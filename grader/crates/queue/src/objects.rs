//! A run's bucket, in which bytes are named by their hash.

use std::io::{self, Read};
use std::path::PathBuf;
use std::sync::Arc;

use async_nats::Client;
use async_nats::jetstream::object_store::{Object, ObjectMetadata, ObjectStore};
use blake3::Hash;
use salto_judge::Judge;
use salto_model::{ByteSize, Content};
use serde::Serialize;
use serde::de::DeserializeOwned;
use tokio::io::AsyncReadExt;
use tokio::sync::mpsc;
use tokio::time::timeout;

use crate::error::{RequestError, TransferError};
use crate::message;
use crate::server::{Server, TIMEOUT};

/// The size of the chunks that objects are kept in, if the server allows it.
pub(crate) const CHUNK_SIZE: usize = 128 << 10;
/// The largest job, report or description of a problem.
pub(crate) const MAX_MESSAGE: ByteSize = ByteSize::mib(512);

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

    /// The most bytes to put in one message. The rest of the server's `max_payload` is for headers.
    fn max_inline(&self) -> usize {
        self.client.max_payload() / 2
    }

    pub async fn put(&self, hash: Hash, content: &Content) -> Result<(), RequestError> {
        let name = ObjectMetadata {
            name: hash.to_hex().to_string(),
            chunk_size: Some(CHUNK_SIZE.min(self.max_inline())),
            ..Default::default()
        };
        match content {
            Content::File(path) => {
                let file = tokio::fs::File::open(path).await;
                let mut file = file.map_err(|cause| crate::Error::File {
                    path: path.clone(),
                    cause,
                })?;
                self.bucket.put(name, &mut file).await?
            }
            Content::Bytes(bytes) => self.bucket.put(name, &mut &bytes[..]).await?,
        };
        Ok(())
    }

    pub async fn open(&self, hash: Hash, max_size: ByteSize) -> Result<Download, RequestError> {
        let object = self.bucket.get(hash.to_hex().as_str()).await?;
        Ok(Download {
            object,
            hash,
            bytes_left: max_size.0,
        })
    }

    /// `value` as the payload of a message: its JSON, or where that is too long, the hash of it.
    pub async fn encode(&self, value: &impl Serialize) -> Result<Vec<u8>, RequestError> {
        let json = message::write(value);
        if json.len() <= self.max_inline() {
            return Ok(json);
        }
        let hash = blake3::hash(&json);
        // Putting it again would delete the chunks that another machine may be reading.
        if self.bucket.info(hash.to_hex().as_str()).await.is_err() {
            self.put(hash, &json.into()).await?;
        }
        Ok(hash.to_hex().as_bytes().to_vec())
    }

    /// The reverse of [`Self::encode`].
    pub async fn decode<T: DeserializeOwned>(&self, payload: &[u8]) -> Result<T, RequestError> {
        let Ok(hash) = Hash::from_hex(payload) else {
            return Ok(serde_json::from_slice(payload)?);
        };
        let (mut download, mut json) = (self.open(hash, MAX_MESSAGE).await?, Vec::new());
        while let Some(chunk) = download.next().await? {
            json.extend(chunk);
        }
        if blake3::hash(&json) != hash {
            return Err(TransferError::Damaged.into());
        }
        Ok(serde_json::from_slice(&json)?)
    }
}

/// An object that is being downloaded.
pub(crate) struct Download {
    object: Object,
    hash: Hash,
    bytes_left: u64,
}

impl Download {
    async fn next(&mut self) -> io::Result<Option<Vec<u8>>> {
        let mut chunk = Vec::with_capacity(CHUNK_SIZE);
        let count = timeout(TIMEOUT * 4, self.object.read_buf(&mut chunk)).await??;
        self.bytes_left = (self.bytes_left.checked_sub(count as u64))
            .ok_or_else(|| io::Error::other(TransferError::TooLarge))?;
        Ok((count > 0).then_some(chunk))
    }

    /// Streams it into the store of `judge`, checks it, and returns its file there.
    pub async fn save(mut self, judge: Arc<Judge>) -> Result<PathBuf, RequestError> {
        let (sender, chunks) = mpsc::channel(4);
        let reader = ChunkReader {
            chunks,
            current: io::Cursor::default(),
        };
        let writing = tokio::task::spawn_blocking(move || judge.store().put_blob(reader));
        loop {
            // On an error the sender is dropped before the end, so no file is left.
            let chunk = self.next().await?;
            let is_last = chunk.is_none();
            if sender.send(chunk).await.is_err() || is_last {
                break;
            }
        }
        match writing.await?? {
            (hash, path) if hash == self.hash => Ok(path),
            _ => Err(TransferError::Damaged.into()),
        }
    }
}

/// The blocking end of a download. `None` marks its end.
struct ChunkReader {
    chunks: mpsc::Receiver<Option<Vec<u8>>>,
    current: io::Cursor<Vec<u8>>,
}

impl Read for ChunkReader {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        if self.current.position() == self.current.get_ref().len() as u64 {
            let chunk = self.chunks.blocking_recv();
            let chunk = chunk.ok_or(io::ErrorKind::UnexpectedEof)?;
            self.current = io::Cursor::new(chunk.unwrap_or_default());
        }
        Read::read(&mut self.current, buffer)
    }
}
