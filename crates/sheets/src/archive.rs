//! The zip file round a workbook, opened within limits.
//!
//! Every error completes the sentence "cannot read `x.xlsx`: ...".

use std::collections::BTreeMap;
use std::io::{Cursor, Read, Write};

use zip::write::SimpleFileOptions;
use zip::{CompressionMethod, ZipArchive, ZipWriter};

const MEGABYTE: u64 = 1_000_000;
const MOST_PACKED: u64 = 50 * MEGABYTE;
const MOST_UNPACKED: u64 = 400 * MEGABYTE;
const MOST_PARTS: usize = 10_000;
/// Sheets of real data pack to between a 5th and a 60th of their size, and deflate cannot pass a 1,032nd.
const TIGHTEST_PACKING: u64 = 300;
/// Parts this small do no harm however tightly they are packed.
const HARMLESS: u64 = 10 * MEGABYTE;

const OLD_CONTAINER: &[u8] = b"\xD0\xCF\x11\xE0";
pub(crate) const PASSWORD: &str = "it is protected by a password; save a copy without one";

#[derive(Clone, Debug)]
pub(crate) struct Archive<'a> {
    zip: ZipArchive<Cursor<&'a [u8]>>,
    /// Each part's index, by `key`.
    parts: BTreeMap<String, usize>,
}

impl<'a> Archive<'a> {
    pub fn open(bytes: &'a [u8]) -> Result<Self, String> {
        if bytes.len() as u64 > MOST_PACKED {
            return Err(format!("it is larger than {} MB, the limit for a workbook", MOST_PACKED / MEGABYTE));
        }
        if !bytes.starts_with(b"PK") {
            return Err(no_archive(bytes).to_string());
        }
        let zip = ZipArchive::new(Cursor::new(bytes))
            .map_err(|_| "it is cut short or damaged; download it or save it again".to_string())?;
        if zip.len() > MOST_PARTS {
            return Err("it has more than 10,000 parts, the limit for a workbook".to_string());
        }
        let (mut parts, mut unpacked) = (BTreeMap::new(), 0u64);
        for index in 0..zip.len() {
            let entry = zip.by_index_data(index).map_err(|why| format!("it is damaged: {why}"))?;
            let name = String::from_utf8_lossy(entry.name_raw());
            if entry.encrypted() {
                return Err(PASSWORD.to_string());
            }
            if entry.size() > HARMLESS && entry.size() / TIGHTEST_PACKING > entry.compressed_size() {
                return Err(format!("its part `{name}` unpacks to over {TIGHTEST_PACKING} times its size, the limit"));
            }
            unpacked = unpacked.saturating_add(entry.size());
            parts.insert(key(&name), index);
        }
        if unpacked > MOST_UNPACKED {
            return Err(format!("it unpacks to more than {} MB, the limit for a workbook", MOST_UNPACKED / MEGABYTE));
        }
        Ok(Archive { zip, parts })
    }

    pub fn has(&self, name: &str) -> bool {
        self.parts.contains_key(&key(name))
    }

    pub fn bytes(&self, name: &str) -> Result<Vec<u8>, String> {
        let index =
            *self.parts.get(&key(name)).ok_or_else(|| format!("it is damaged: its part `{name}` is missing"))?;
        let damaged = |why: &dyn std::fmt::Display| format!("its part `{name}` is damaged: {why}");
        let mut zip = self.zip.clone();
        let part = zip.by_index(index).map_err(|why| damaged(&why))?;
        // The limits were checked on the size that the part claims, so it gets no more room than that.
        let claimed = part.size();
        let mut bytes = Vec::with_capacity(claimed as usize);
        part.take(claimed + 1).read_to_end(&mut bytes).map_err(|why| damaged(&why))?;
        if bytes.len() as u64 == claimed { Ok(bytes) } else { Err(damaged(&"it is not of the size that it claims")) }
    }

    pub fn text(&self, name: &str) -> Result<String, String> {
        String::from_utf8(self.bytes(name)?).map_err(|_| format!("its part `{name}` is damaged: it is not UTF-8"))
    }

    /// A copy with new text in some parts, and without those whose text is empty. The others keep their order, and are not even unpacked.
    pub fn with_parts(&self, new: &[(&str, String)]) -> Result<Vec<u8>, String> {
        let new: BTreeMap<_, _> =
            new.iter().filter_map(|(name, text)| Some((self.parts.get(&key(name))?, text))).collect();
        let copy = || -> zip::result::ZipResult<Vec<u8>> {
            let (mut zip, mut copy) = (self.zip.clone(), ZipWriter::new(Cursor::new(Vec::new())));
            for index in 0..zip.len() {
                let part = zip.by_index_raw(index)?;
                let Some(text) = new.get(&index) else {
                    copy.raw_copy_file(part)?;
                    continue;
                };
                if text.is_empty() {
                    continue;
                }
                let options = SimpleFileOptions::DEFAULT.compression_method(CompressionMethod::Deflated);
                copy.start_file(part.name()?, options.last_modified_time(part.last_modified().unwrap_or_default()))?;
                copy.write_all(text.as_bytes())?;
            }
            Ok(copy.finish()?.into_inner())
        };
        copy().map_err(|why| format!("it is damaged: {why}"))
    }
}

/// The names of parts ignore letter case, and some programs write them with backslashes.
fn key(name: &str) -> String {
    name.replace('\\', "/").trim_start_matches('/').to_ascii_lowercase()
}

/// Excel keeps an encrypted workbook in the container of its old format, under this name in UTF-16.
fn no_archive(bytes: &[u8]) -> &'static str {
    let encrypted: Vec<u8> = "EncryptedPackage".encode_utf16().flat_map(u16::to_le_bytes).collect();
    if bytes.is_empty() {
        "it is empty"
    } else if !bytes.starts_with(OLD_CONTAINER) {
        "it is not a workbook, whatever its name says; if it is text, give it the ending `.csv`"
    } else if bytes.windows(encrypted.len()).any(|window| window == encrypted) {
        PASSWORD
    } else {
        "it is in the old `.xls` format; save it as `.xlsx`"
    }
}
