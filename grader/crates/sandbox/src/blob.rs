//! Bytes that travel into and out of a run; large ones never pass through salto's heap.

use std::fs::File;
use std::io::{self, Read, Seek, Write};
use std::os::unix::fs::FileExt;
use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering};

use rustix::fs::{MemfdFlags, SealFlags, fcntl_add_seals, memfd_create, sendfile};

/// The most bytes that a blob keeps on the heap.
pub(crate) const MAX_HEAP_BYTES: usize = 32 << 10;

/// Immutable bytes. Clones share them; a large blob is a sealed memory file and holds a descriptor.
#[derive(Clone, Debug)]
pub struct Blob(Arc<Bytes>);

#[derive(Debug)]
enum Bytes {
    Small(Vec<u8>),
    Large {
        file: Arc<File>,
        len: u64,
        /// Whether a run has had the file, and so may have changed its offset, mode or flags.
        used: AtomicBool,
    },
}

impl Blob {
    /// A blob of `bytes`.
    pub fn from_bytes(bytes: &[u8]) -> io::Result<Self> {
        if bytes.len() <= MAX_HEAP_BYTES {
            return Ok(Self::small(bytes.to_vec()));
        }
        let mut file = memory_file()?;
        file.write_all(bytes)?;
        Self::from_memory_file(file)
    }

    /// A blob of all that `reader` yields.
    pub fn from_reader(mut reader: impl Read) -> io::Result<Self> {
        let mut head = Vec::with_capacity(512);
        (&mut reader)
            .take(MAX_HEAP_BYTES as u64)
            .read_to_end(&mut head)?;
        if head.len() < MAX_HEAP_BYTES {
            return Ok(Self::small(head));
        }
        let mut file = io::BufWriter::with_capacity(128 << 10, memory_file()?);
        file.write_all(&head)?;
        io::copy(&mut reader, &mut file)?;
        Self::from_memory_file(file.into_inner()?)
    }

    pub(crate) fn small(bytes: Vec<u8>) -> Self {
        Self(Arc::new(Bytes::Small(bytes)))
    }

    pub(crate) fn from_memory_file(mut file: File) -> io::Result<Self> {
        seal(&mut file)?;
        Ok(Self(Arc::new(Bytes::Large {
            len: file.metadata()?.len(),
            file: Arc::new(file),
            used: AtomicBool::new(false),
        })))
    }

    /// The number of bytes.
    pub fn len(&self) -> u64 {
        match &*self.0 {
            Bytes::Small(bytes) => bytes.len() as u64,
            Bytes::Large { len, .. } => *len,
        }
    }

    /// Whether there are no bytes.
    pub fn is_empty(&self) -> bool {
        self.len() == 0
    }

    /// An unbuffered reader from `offset` on, independent of all others.
    pub fn reader_at(&self, offset: u64) -> impl Read + Send + use<> {
        Reader {
            blob: self.clone(),
            offset,
        }
    }

    /// All the bytes.
    pub fn to_vec(&self) -> io::Result<Vec<u8>> {
        let mut bytes = vec![0; self.len() as usize];
        self.reader_at(0).read_exact(&mut bytes)?;
        Ok(bytes)
    }

    pub(crate) fn write_to(&self, mut target: &File) -> io::Result<()> {
        match &*self.0 {
            Bytes::Small(bytes) => target.write_all(bytes),
            Bytes::Large { file, len, .. } => {
                let mut offset = 0;
                while offset < *len {
                    if sendfile(target, file, Some(&mut offset), 1 << 30)? == 0 {
                        return Err(io::ErrorKind::WriteZero.into());
                    }
                }
                Ok(())
            }
        }
    }

    /// The bytes in a sealed file that no other run has had or will have.
    pub(crate) fn for_one_run(&self) -> io::Result<Arc<File>> {
        if let Bytes::Large { file, used, .. } = &*self.0
            && !used.swap(true, Ordering::Relaxed)
        {
            return Ok(Arc::clone(file));
        }
        let mut file = memory_file()?;
        self.write_to(&file)?;
        seal(&mut file)?;
        Ok(Arc::new(file))
    }
}

impl Default for Blob {
    fn default() -> Self {
        Self::small(Vec::new())
    }
}

pub(crate) fn memory_file() -> io::Result<File> {
    let flags = MemfdFlags::CLOEXEC | MemfdFlags::ALLOW_SEALING;
    Ok(memfd_create(c"salto", flags)?.into())
}

fn seal(file: &mut File) -> io::Result<()> {
    let seals = SealFlags::WRITE | SealFlags::GROW | SealFlags::SHRINK | SealFlags::SEAL;
    fcntl_add_seals(&*file, seals)?;
    file.rewind()
}

struct Reader {
    blob: Blob,
    offset: u64,
}

impl Read for Reader {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        if self.offset >= self.blob.len() {
            return Ok(0);
        }
        let count = match &*self.blob.0 {
            Bytes::Small(bytes) => (&bytes[self.offset as usize..]).read(buffer)?,
            Bytes::Large { file, .. } => file.read_at(buffer, self.offset)?,
        };
        self.offset += count as u64;
        Ok(count)
    }
}
