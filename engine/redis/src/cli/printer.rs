//! Prints a reply as `redis-cli --no-raw` does.

use super::quoting::push_escaped_byte;
use crate::Token;

/// Takes a reply's tokens one at a time, so that a caller can stop when it has enough text.
#[derive(Debug, Default)]
pub struct Printer {
    text: String,
    /// The arrays and maps whose last item has not been printed, outermost first.
    open: Vec<List>,
}

#[derive(Debug)]
struct List {
    is_map: bool,
    /// Items of an array, or pairs of a map.
    count: usize,
    /// How many items have begun. In a map, keys and values both count.
    begun: usize,
    /// The column of its numbers.
    indent: usize,
    /// In a map, where the value being printed starts in the text.
    value_at: usize,
}

impl List {
    fn number_width(&self) -> usize {
        self.count.ilog10() as usize + 1
    }

    /// The column of what its items hold: after the number and `) ` or `# `.
    fn inner_indent(&self) -> usize {
        self.indent + self.number_width() + 2
    }

    fn is_at_value(&self) -> bool {
        self.is_map && self.begun.is_multiple_of(2)
    }

    fn is_full(&self) -> bool {
        self.begun == self.count << usize::from(self.is_map)
    }
}

impl Printer {
    /// The text so far.
    pub fn text(&self) -> &str {
        &self.text
    }

    /// The text, without a last newline. The reply may be unfinished.
    pub fn finish(mut self) -> String {
        while let Some(list) = self.open.pop() {
            break_before_long_value(&mut self.text, &list);
        }
        self.text
    }

    /// Prints the next token.
    pub fn print(&mut self, token: Token<'_>) {
        self.begin_item();
        let text = &mut self.text;
        match token {
            Token::Status(line) | Token::Verbatim(line) => {
                text.push_str(&String::from_utf8_lossy(line));
            }
            Token::Error(line) => {
                text.push_str("(error) ");
                text.push_str(&String::from_utf8_lossy(line));
            }
            Token::Integer(number) => {
                text.push_str("(integer) ");
                text.push_str(itoa::Buffer::new().format(number));
            }
            Token::Bulk(bytes) => print_quoted(text, bytes),
            Token::Nil { .. } => text.push_str("(nil)"),
            Token::Array(0) => text.push_str("(empty array)"),
            Token::Map(0) => text.push_str("(empty hash)"),
            Token::Array(count) | Token::Map(count) => {
                let indent = self.open.last().map_or(0, List::inner_indent);
                let is_map = matches!(token, Token::Map(_));
                return self.open.push(List { is_map, count, begun: 0, indent, value_at: 0 });
            }
        }
        while let Some(list) = self.open.last() {
            break_before_long_value(&mut self.text, list);
            if !list.is_full() {
                break;
            }
            self.open.pop();
        }
    }

    /// Prints what comes before an item: its number, or the arrow before a map's value.
    fn begin_item(&mut self) {
        let Some(list) = self.open.last_mut() else { return };
        let text = &mut self.text;
        list.begun += 1;
        if list.is_at_value() {
            text.push_str(" => ");
            list.value_at = text.len();
            return;
        }
        if list.begun > 1 {
            text.push('\n');
            print_spaces(text, list.indent);
        }
        let mut digits = itoa::Buffer::new();
        let number = digits.format(if list.is_map { list.begun.div_ceil(2) } else { list.begun });
        print_spaces(text, list.number_width() - number.len());
        text.push_str(number);
        text.push_str(if list.is_map { "# " } else { ") " });
    }
}

/// A map's value that takes several lines starts on a line of its own.
fn break_before_long_value(text: &mut String, list: &List) {
    if list.is_at_value() && list.begun > 0 && text[list.value_at..].contains('\n') {
        let value = text.split_off(list.value_at);
        text.push('\n');
        print_spaces(text, list.inner_indent());
        text.push_str(&value);
    }
}

fn print_spaces(text: &mut String, count: usize) {
    (0..count).for_each(|_| text.push(' '));
}

fn print_quoted(text: &mut String, bytes: &[u8]) {
    text.reserve(bytes.len() + 64);
    text.push('"');
    for &byte in bytes {
        if matches!(byte, b'"' | b'\\') {
            text.push('\\');
        }
        match byte {
            b' '..=b'~' => text.push(char::from(byte)),
            _ => push_escaped_byte(text, byte),
        }
    }
    text.push('"');
}
