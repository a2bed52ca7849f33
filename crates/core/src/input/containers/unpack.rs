//! Zip and gzip, unpacked within limits.

use std::io::Read;

use rawzip::{CompressionMethod, ZipArchive, ZipArchiveEntryWayfinder, ZipSliceArchive};

use crate::model::{Error, MAX_BYTES, MAX_ENTRIES, Order};

const DAMAGED_ZIP: Error = Error::DamagedFile("binary plan or zip archive");
/// Deflate packs no tighter.
const MOST_EXPANSION: usize = 1_032;

/// What has been taken out of one file or folder, at all levels.
#[derive(Default)]
pub(super) struct Budget {
    bytes: u64,
    entries: usize,
}

impl Budget {
    pub fn spend(&mut self, bytes: u64) -> Result<(), Error> {
        self.bytes = self.bytes.saturating_add(bytes);
        self.entries += 1;
        if self.bytes > MAX_BYTES {
            Err(Error::TooLarge)
        } else if self.entries > MAX_ENTRIES {
            Err(Error::TooManyFiles)
        } else {
            Ok(())
        }
    }
}

pub(super) fn gunzip(bytes: &[u8], budget: &mut Budget) -> Result<Vec<u8>, Error> {
    let mut unpacked = Vec::new();
    let mut reader = flate2::bufread::MultiGzDecoder::new(bytes).take(MAX_BYTES - budget.bytes + 1);
    reader
        .read_to_end(&mut unpacked)
        .map_err(|_| Error::DamagedFile("gzip archive"))?;
    budget.spend(unpacked.len() as u64)?;
    Ok(unpacked)
}

pub(super) struct Entry {
    pub path: String,
    pub size: u64,
    checksum: u32,
    method: CompressionMethod,
    is_encrypted: bool,
    place: ZipArchiveEntryWayfinder,
}

pub(super) struct Zip<'b>(ZipSliceArchive<&'b [u8]>);

impl<'b> Zip<'b> {
    pub fn open(bytes: &'b [u8]) -> Result<Self, Error> {
        let archive = ZipArchive::from_slice(bytes).map_err(|_| DAMAGED_ZIP)?;
        // An archive that is cut off may hold a whole one, whose directory is then the last.
        let first = archive
            .entries()
            .flatten()
            .map(|entry| entry.local_header_offset())
            .min();
        if first.is_some_and(|offset| offset > 0) || (first.is_none() && archive.eocd_offset() > 0)
        {
            return Err(DAMAGED_ZIP);
        }
        Ok(Self(archive))
    }

    /// Its files, by path.
    pub fn entries(&self) -> Result<Vec<Entry>, Error> {
        let (mut entries, mut listed) = (Vec::new(), 0);
        for record in self.0.entries() {
            let record = record.map_err(|_| DAMAGED_ZIP)?;
            listed += 1;
            if !record.is_dir() {
                entries.push(Entry {
                    path: String::from_utf8_lossy(record.file_path().as_bytes()).replace('\\', "/"),
                    size: record.uncompressed_size_hint(),
                    checksum: record.crc32(),
                    method: record.compression_method(),
                    is_encrypted: record.flags().is_encrypted(),
                    place: record.wayfinder(),
                });
            }
        }
        // Entries that share their data could be made to unpack it again and again.
        let packed = entries
            .iter()
            .map(|entry| entry.place.compressed_size_hint());
        if listed < self.0.entries_hint()
            || packed.fold(0, u64::saturating_add) > self.0.get_ref().len() as u64
        {
            return Err(DAMAGED_ZIP);
        }
        entries.order_by(|one, other| one.path.cmp(&other.path));
        Ok(entries)
    }

    /// Never more than the entry's stated size.
    pub fn unpack(&self, entry: &Entry) -> Result<Vec<u8>, Error> {
        let data = self
            .0
            .get_entry(entry.place)
            .map_err(|_| DAMAGED_ZIP)?
            .data();
        let room = (entry.size as usize).min(data.len().saturating_mul(MOST_EXPANSION));
        let mut bytes = Vec::with_capacity(room + 1);
        match entry.method {
            _ if entry.is_encrypted => return Err(Error::CannotUnpack("has a password")),
            CompressionMethod::STORE => bytes.extend_from_slice(data),
            CompressionMethod::DEFLATE => {
                let mut reader = flate2::bufread::DeflateDecoder::new(data).take(entry.size + 1);
                reader.read_to_end(&mut bytes).map_err(|_| DAMAGED_ZIP)?;
            }
            _ => {
                return Err(Error::CannotUnpack(
                    "is packed by another method than deflate",
                ));
            }
        }
        let mut checksum = flate2::Crc::new();
        checksum.update(&bytes);
        if bytes.len() as u64 == entry.size && checksum.sum() == entry.checksum {
            Ok(bytes)
        } else {
            Err(DAMAGED_ZIP)
        }
    }
}
