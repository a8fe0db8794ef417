//! Packs and unpacks the blobs of a world file.

use std::io::{Read, Write};

use flate2::{Compression, read::ZlibDecoder, write::ZlibEncoder};

pub fn deflated(bytes: &[u8]) -> Vec<u8> {
    let mut encoder = ZlibEncoder::new(Vec::new(), Compression::fast());
    encoder.write_all(bytes).and_then(|()| encoder.finish()).expect("memory can be written to")
}

/// Unpacks at most `limit` bytes.
pub fn inflated(blob: &[u8], limit: u64) -> Option<Vec<u8>> {
    let mut bytes = Vec::new();
    ZlibDecoder::new(blob).take(limit).read_to_end(&mut bytes).ok().map(|_| bytes)
}
