//! Just enough of Minecraft's NBT to find named values. Nothing is copied, and nesting has a limit.

use super::{Bytes, ImportError};

const END: u8 = 0;
const SHORT: u8 = 2;
const INT: u8 = 3;
const BYTE_ARRAY: u8 = 7;
const STRING: u8 = 8;
const LIST: u8 = 9;
pub const COMPOUND: u8 = 10;
const INT_ARRAY: u8 = 11;
const LONG_ARRAY: u8 = 12;
/// As in Minecraft.
const DEEPEST: u32 = 512;

/// A value that is known to be whole.
#[derive(Clone, Copy)]
pub struct Value<'a> {
    kind: u8,
    payload: &'a [u8],
}

impl<'a> Value<'a> {
    pub fn root(file: &'a [u8]) -> Result<Self, ImportError> {
        Ok(field(&mut Bytes(file), 0)?.ok_or(ImportError::Unknown)?.1)
    }

    /// Each name and value, if it is a compound.
    pub fn fields(self) -> impl Iterator<Item = (&'a [u8], Self)> {
        let mut rest = Bytes(if self.kind == COMPOUND { self.payload } else { &[] });
        std::iter::from_fn(move || field(&mut rest, 0).ok()?)
    }

    pub fn get(self, name: &str) -> Option<Self> {
        self.fields().find(|(known, _)| *known == name.as_bytes()).map(|(_, value)| value)
    }

    /// A short is read without a sign.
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
}

/// None at the end of a compound.
fn field<'a>(bytes: &mut Bytes<'a>, depth: u32) -> Result<Option<(&'a [u8], Value<'a>)>, ImportError> {
    let [kind] = bytes.array()?;
    if kind == END {
        return Ok(None);
    }
    let (name, start) = (bytes.text()?, bytes.0);
    skip(bytes, kind, depth)?;
    Ok(Some((name, Value { kind, payload: &start[..start.len() - bytes.0.len()] })))
}

fn skip(bytes: &mut Bytes, kind: u8, depth: u32) -> Result<(), ImportError> {
    let count = |bytes: &mut Bytes| bytes.array().map(|count| i32::from_be_bytes(count).max(0) as usize);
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
