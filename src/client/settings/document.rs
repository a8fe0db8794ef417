//! Finds the `name = value` assignments in a settings file, and where each one is.
//!
//! `toml_edit` parses the text. It refuses a whole file for one bad line, whereas here a bad line must spoil no other.
//! So when it fails, the lines before the error are kept, and it starts again from there. A line that it cannot start
//! on goes to [`SettingsDocument::read_loosely`], which accepts what people type without quotes, such as
//! `volume = 20%` or `jump = page up`.

use std::ops::Range;

use toml_edit::{Document, Item, TableLike, Value};

/// The most lines that are parsed at first. A whole settings file has fewer.
const MOST_LINES: usize = 256;
/// The most lines that are parsed at once after that. A file of junk starts a parse on each of its lines.
const MOST_LATER_LINES: usize = 24;

/// One `name = value` of the file, or a line that is meant as one.
pub struct Assignment {
    /// The number of its line, counted from 1.
    pub line: usize,
    /// The name of the innermost table that holds it.
    pub table: Option<String>,
    /// None if the line has no `=`.
    pub name: Option<String>,
    /// The value, or else what is wrong with the line.
    pub value: Result<Value, &'static str>,
    /// The bytes of the text that hold the value. Replacing them changes the value and nothing else.
    pub span: Range<usize>,
}

/// The assignments and table headers of a text, each in the order that they are written. All names are in lower case,
/// with `_` between their words.
#[derive(Default)]
pub struct SettingsDocument {
    pub assignments: Vec<Assignment>,
    /// The index of each header's line, and the name of its table.
    headers: Vec<(usize, String)>,
    /// The bytes of each line, with its ending.
    lines: Vec<Range<usize>>,
}

impl SettingsDocument {
    pub fn parse(text: &str) -> Self {
        let mut document = Self::default();
        for line in text.split_inclusive('\n') {
            let start = document.lines.last().map_or(0, |last| last.end);
            document.lines.push(start..start + line.len());
        }
        let mut next = 0;
        while let Some(line) = document.lines.get(next).cloned() {
            let table = document.headers.last().map(|(_, table)| table.clone());
            let end = document.lines.len().min(next + if next == 0 { MOST_LINES } else { MOST_LATER_LINES });
            if let Some((toml, count)) = parse_until_error(text, &document.lines[next..end]) {
                let earlier = document.headers.len();
                document.collect(toml.as_table(), table.as_deref(), line.start);
                document.headers[earlier..].sort();
                next += count;
            } else {
                document.read_loosely(&text[line], next, table);
                next += 1;
            }
        }
        document.assignments.sort_by_key(|assignment| assignment.span.start);
        document
    }

    /// Where in the text a new assignment to a table can go, if the table has a header. With no table, it is the top.
    pub fn insertion_point(&self, table: Option<&str>) -> Option<usize> {
        let Some(table) = table else { return Some(0) };
        let &(line, _) = self.headers.iter().find(|(_, name)| name == table)?;
        Some(self.lines[line].end)
    }

    /// Adds all that is in a parsed table. `offset` is where in the text its parse began.
    fn collect(&mut self, items: &dyn TableLike, table: Option<&str>, offset: usize) {
        for (name, item) in items.iter() {
            let name = normalised(name);
            match (item, item.span()) {
                (Item::Value(Value::InlineTable(inner)), _) => self.collect(inner, Some(&name), offset),
                (Item::Value(value), Some(span)) => self.assignments.push(Assignment {
                    line: self.line_at(offset + span.start) + 1,
                    table: table.map(str::to_owned),
                    name: Some(name),
                    value: Ok(value.clone()),
                    span: offset + span.start..offset + span.end,
                }),
                _ => {
                    let repeated = item.as_array_of_tables().into_iter().flatten();
                    for inner in repeated.chain(item.as_table()) {
                        if let Some(header) = inner.span().filter(|_| !inner.is_implicit()) {
                            self.headers.push((self.line_at(offset + header.start), name.clone()));
                        }
                        self.collect(inner, Some(&name), offset);
                    }
                }
            }
        }
    }

    /// Reads the line at an index, which is not TOML. What stands between its `=` and any comment is taken as a word.
    fn read_loosely(&mut self, text: &str, index: usize, table: Option<String>) {
        let (line, start) = (index + 1, self.lines[index].start);
        let Some((key, rest)) = text.split_once('=').filter(|(key, _)| !key.contains('#')) else {
            let mut advice = "write name = value";
            if let Some(header) = text.trim().strip_prefix('[') {
                self.headers.push((index, normalised(before(']', header))));
                advice = "a heading is written like [keys]";
            }
            let (value, span) = (Err(advice), start..start);
            return self.assignments.push(Assignment { line, table, name: None, value, span });
        };
        let written = before('#', rest).trim();
        let from = start + key.len() + 1 + rest.find(written).unwrap_or(0);
        let word = written.trim_matches(['“', '”', '‘', '’']);
        let mut names = key.rsplit('.').map(normalised);
        self.assignments.push(Assignment {
            line,
            name: names.next(),
            table: names.next().or(table),
            value: if word.is_empty() { Err("the value is missing") } else { Ok(word.into()) },
            span: from..from + written.len(),
        });
    }

    /// The index of the line that holds a byte.
    fn line_at(&self, byte: usize) -> usize {
        self.lines.partition_point(|line| line.end <= byte)
    }
}

/// Parses as many of the first lines as are valid TOML together, and says how many those are.
fn parse_until_error<'t>(text: &'t str, mut lines: &[Range<usize>]) -> Option<(Document<&'t str>, usize)> {
    loop {
        let (last, others) = lines.split_last()?;
        let start = lines[0].start;
        let error = match Document::parse(&text[start..last.end]) {
            Ok(document) => return Some((document, lines.len())),
            Err(error) => error.span().map_or(last.start, |span| start + span.start),
        };
        lines = &others[..others.partition_point(|line| line.end <= error)];
    }
}

fn normalised(name: &str) -> String {
    name.trim().to_lowercase().replace(['-', ' '], "_")
}

/// The text up to a mark, or all of it.
fn before(mark: char, text: &str) -> &str {
    text.split_once(mark).map_or(text, |(start, _)| start)
}
