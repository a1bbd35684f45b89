//! A zip describes each part twice. Some exporters let the two disagree on flags or on the time,
//! which Excel ignores and our zip reader refuses, so the file is read with the two made to agree.

use std::collections::BTreeMap;
use std::fs::File;
use std::io::{self, BufReader, Read, Seek, SeekFrom};
use std::os::unix::fs::FileExt;

use zip::ZipArchive;

/// The flags, the time and the date, as places in a part's own header. In the directory they are two bytes further on.
const HARMLESS_BYTES: [u64; 6] = [6, 7, 10, 11, 12, 13];

pub(super) struct Mended {
    file: File,
    /// Bytes to give in place of the file's, by position.
    patches: BTreeMap<u64, u8>,
}

impl Mended {
    /// What is not a readable zip is left as it is, for the checks that follow to name.
    pub(super) fn new(file: File, max_parts: usize) -> Self {
        let patches = disagreements(&file, max_parts).unwrap_or_default();
        Self { file, patches }
    }
}

fn disagreements(file: &File, max_parts: usize) -> Option<BTreeMap<u64, u8>> {
    let zip = ZipArchive::new(BufReader::new(file)).ok()?;
    let mut patches = BTreeMap::new();
    for index in 0..zip.len().min(max_parts) {
        let part = zip.by_index_data(index).ok()?;
        let (mut own, mut listed, listed_at) = ([0; 14], [0; 14], part.central_header_start() + 2);
        file.read_exact_at(&mut own, part.header_start()).ok()?;
        file.read_exact_at(&mut listed, listed_at).ok()?;
        let differing = HARMLESS_BYTES.into_iter().filter(|&place| own[place as usize] != listed[place as usize]);
        patches.extend(differing.map(|place| (listed_at + place, own[place as usize])));
    }
    Some(patches)
}

impl Read for Mended {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        let start = self.file.stream_position()?;
        let read = self.file.read(buffer)?;
        for (position, byte) in self.patches.range(start..start + read as u64) {
            buffer[(position - start) as usize] = *byte;
        }
        Ok(read)
    }
}

impl Seek for Mended {
    fn seek(&mut self, to: SeekFrom) -> io::Result<u64> {
        self.file.seek(to)
    }
}
