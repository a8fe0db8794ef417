//! Reads and writes just enough of Minecraft's NBT. Reading copies nothing, and it limits how deeply values nest, so a
//! hostile file takes no more memory than its own size.

use super::{ByteReader, ImportError};

const END: u8 = 0;
const SHORT: u8 = 2;
const INT: u8 = 3;
const BYTE_ARRAY: u8 = 7;
const STRING: u8 = 8;
const LIST: u8 = 9;
pub const COMPOUND: u8 = 10;
const INT_ARRAY: u8 = 11;
const LONG_ARRAY: u8 = 12;
/// The limit on nesting, which is the same as Minecraft's.
const DEEPEST: u32 = 512;

/// A value whose bytes have been checked to be complete.
#[derive(Clone, Copy)]
pub struct NbtValue<'a> {
    kind: u8,
    payload: &'a [u8],
}

impl<'a> NbtValue<'a> {
    pub fn root(file: &'a [u8]) -> Result<Self, ImportError> {
        Ok(field(&mut ByteReader(file), 0)?.ok_or(ImportError::Unknown)?.1)
    }

    /// The name and value of each field. A value that is not a compound has none.
    pub fn fields(self) -> impl Iterator<Item = (&'a [u8], Self)> {
        let mut rest = ByteReader(if self.kind == COMPOUND { self.payload } else { &[] });
        std::iter::from_fn(move || field(&mut rest, 0).ok()?)
    }

    pub fn get(self, name: &str) -> Option<Self> {
        self.fields().find(|(known, _)| *known == name.as_bytes()).map(|(_, value)| value)
    }

    /// Gets several fields in one pass.
    pub fn pick<const N: usize>(self, names: [&str; N]) -> [Option<Self>; N] {
        let mut values = [None; N];
        for (name, value) in self.fields() {
            if let Some(place) = names.iter().position(|wanted| wanted.as_bytes() == name) {
                values[place].get_or_insert(value);
            }
        }
        values
    }

    /// The items of a list or of an array of ints.
    pub fn items(self) -> Option<impl ExactSizeIterator<Item = Self>> {
        let (kind, mut rest) = match self.kind {
            LIST => (*self.payload.first()?, ByteReader(&self.payload[1..])),
            INT_ARRAY => (INT, ByteReader(self.payload)),
            _ => return None,
        };
        let count = count(&mut rest).ok()?;
        Some((0..count).map(move |_| value(&mut rest, kind, 0).expect("the whole list has been checked")))
    }

    /// The value of an int, or of a short, which is read as unsigned.
    pub fn number(self) -> Option<i32> {
        match self.kind {
            SHORT => Some(u16::from_be_bytes(self.payload.try_into().ok()?).into()),
            INT => Some(i32::from_be_bytes(self.payload.try_into().ok()?)),
            _ => None,
        }
    }

    pub fn bytes(self) -> Option<&'a [u8]> {
        self.payload.get(4..).filter(|_| self.kind == BYTE_ARRAY)
    }

    pub fn longs(self) -> Option<&'a [[u8; 8]]> {
        self.payload.get(4..).filter(|_| self.kind == LONG_ARRAY).map(|longs| longs.as_chunks().0)
    }

    pub fn text(self) -> Option<&'a [u8]> {
        self.payload.get(2..).filter(|_| self.kind == STRING)
    }
}

/// The bytes of the fields that have been written so far.
#[derive(Default)]
pub struct NbtWriter(pub Vec<u8>);

impl NbtWriter {
    pub fn compound(&mut self, name: &str, write_fields: impl FnOnce(&mut Self)) {
        self.field(COMPOUND, name, &[]);
        write_fields(self);
        self.0.push(END);
    }

    pub fn short(&mut self, name: &str, number: u16) {
        self.field(SHORT, name, &number.to_be_bytes());
    }

    pub fn int(&mut self, name: &str, number: i32) {
        self.field(INT, name, &number.to_be_bytes());
    }

    pub fn bytes(&mut self, name: &str, bytes: &[u8]) {
        self.field(BYTE_ARRAY, name, &(bytes.len() as u32).to_be_bytes());
        self.0.extend(bytes);
    }

    pub fn ints(&mut self, name: &str, numbers: &[i32]) {
        self.field(INT_ARRAY, name, &(numbers.len() as u32).to_be_bytes());
        self.0.extend(numbers.iter().flat_map(|number| number.to_be_bytes()));
    }

    /// Writes a list of no compounds.
    pub fn empty_list(&mut self, name: &str) {
        self.field(LIST, name, &[COMPOUND, 0, 0, 0, 0]);
    }

    fn field(&mut self, kind: u8, name: &str, payload: &[u8]) {
        self.0.extend([&[kind], &(name.len() as u16).to_be_bytes()[..], name.as_bytes(), payload].concat());
    }
}

/// Reads the next field of a compound, or returns none at the compound's end.
fn field<'a>(
    bytes: &mut ByteReader<'a>,
    depth: u32,
) -> Result<Option<(&'a [u8], NbtValue<'a>)>, ImportError> {
    let [kind] = bytes.array()?;
    if kind == END {
        return Ok(None);
    }
    Ok(Some((bytes.text()?, value(bytes, kind, depth)?)))
}

fn value<'a>(bytes: &mut ByteReader<'a>, kind: u8, depth: u32) -> Result<NbtValue<'a>, ImportError> {
    let start = bytes.0;
    skip(bytes, kind, depth)?;
    Ok(NbtValue { kind, payload: &start[..start.len() - bytes.0.len()] })
}

/// Reads the length of a list or an array.
fn count(bytes: &mut ByteReader) -> Result<usize, ImportError> {
    bytes.array().map(|count| i32::from_be_bytes(count).max(0) as usize)
}

fn skip(bytes: &mut ByteReader, kind: u8, depth: u32) -> Result<(), ImportError> {
    let size = match kind {
        _ if depth > DEEPEST => return Err(ImportError::Damaged("its data are nested too deeply")),
        1..=6 => [1, 2, 4, 8, 4, 8][usize::from(kind - 1)],
        BYTE_ARRAY => count(bytes)?,
        INT_ARRAY => count(bytes)?.saturating_mul(4),
        LONG_ARRAY => count(bytes)?.saturating_mul(8),
        STRING => bytes.short()?.into(),
        LIST => {
            let [kind] = bytes.array()?;
            return (0..count(bytes)?).try_for_each(|_| skip(bytes, kind, depth + 1));
        }
        COMPOUND => {
            while field(bytes, depth + 1)?.is_some() {}
            0
        }
        _ => return Err(ImportError::Damaged("it has a value of no known type")),
    };
    bytes.take(size).map(drop)
}
