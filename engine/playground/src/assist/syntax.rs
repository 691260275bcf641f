//! Follows typed words through a command's syntax. A place in it is the index of a token.

pub struct Syntax {
    text: &'static str,
    tokens: Vec<Token>,
}

#[derive(Clone, Copy)]
struct Token {
    kind: Kind,
    start: usize,
    end: usize,
    /// The bracket that opens the group around it, or that it closes.
    opener: usize,
}

#[derive(Clone, Copy, PartialEq, Eq)]
enum Kind {
    Optional,
    Choice,
    Or,
    Repeat,
    Close,
    Word,
}

/// It stands for a value, where a keyword or a symbol stands for itself.
pub fn is_placeholder(token: &str) -> bool {
    token.as_bytes()[0].is_ascii_lowercase()
}

impl Syntax {
    pub fn new(text: &'static str) -> Self {
        let (mut tokens, mut open, mut start) = (Vec::<Token>::new(), Vec::new(), 0);
        while let Some(byte) = text.as_bytes().get(start) {
            let kind = match byte {
                b'[' => Kind::Optional,
                b'<' => Kind::Choice,
                b'|' => Kind::Or,
                b'.' => Kind::Repeat,
                b']' => Kind::Close,
                b'>' if !text[..start].ends_with('<') => Kind::Close,
                _ => Kind::Word,
            };
            let more =
                text.bytes().skip(start + 1).take_while(|byte| !b" |]>".contains(byte)).count();
            let end = start + 1 + if matches!(kind, Kind::Word | Kind::Repeat) { more } else { 0 };
            let opener = open.last().copied().unwrap_or(0);
            match kind {
                Kind::Optional | Kind::Choice => open.push(tokens.len()),
                Kind::Close => drop(open.pop()),
                _ => {}
            }
            tokens.push(Token { kind, start, end, opener });
            start = end + usize::from(text[end..].starts_with(' '));
        }
        Self { text, tokens }
    }

    pub fn token(&self, at: usize) -> &'static str {
        &self.text[self.tokens[at].start..self.tokens[at].end]
    }

    fn members(&self, opener: usize, kind: Kind) -> impl Iterator<Item = usize> {
        (opener + 1..self.tokens.len())
            .filter(move |&at| self.tokens[at].kind == kind && self.tokens[at].opener == opener)
    }

    fn closer(&self, opener: usize) -> usize {
        self.members(opener, Kind::Close).next().unwrap_or(opener)
    }

    /// The words that can come next.
    pub fn expected(&self, at: usize) -> Vec<usize> {
        let Some(&Token { kind, opener, .. }) = self.tokens.get(at) else { return Vec::new() };
        match kind {
            Kind::Word => vec![at],
            Kind::Close => self.expected(at + 1),
            Kind::Or => self.expected(self.closer(opener)),
            Kind::Repeat => self.expected(opener),
            Kind::Optional | Kind::Choice => {
                let skipped = (kind == Kind::Optional).then(|| self.closer(at));
                let ways = [at].into_iter().chain(self.members(at, Kind::Or)).chain(skipped);
                ways.flat_map(|before| self.expected(before + 1)).collect()
            }
        }
    }

    /// The token that `word` is, if it can come next.
    pub fn accept(&self, at: usize, word: &[u8]) -> Option<usize> {
        let expected = self.expected(at);
        let spells = |at: &usize| {
            !is_placeholder(self.token(*at))
                && word.eq_ignore_ascii_case(self.token(*at).as_bytes())
        };
        let mut values = expected.iter().copied().filter(|&at| is_placeholder(self.token(at)));
        // After a list of keys, a number starts the list of IDs.
        let value = if word.first().is_some_and(u8::is_ascii_digit) {
            values.next_back()
        } else {
            values.next()
        };
        // Redis takes most options in any order.
        let out_of_order =
            || (0..self.tokens.len()).find(spells).filter(|_| word[0].is_ascii_alphabetic());
        expected.iter().copied().find(spells).or(value).or_else(out_of_order)
    }

    /// What is left of the syntax, without the brackets that have been entered.
    pub fn rest(&self, mut at: usize) -> String {
        let mut rest = String::new();
        while let Some(&Token { kind, opener, .. }) = self.tokens.get(at) {
            let (first, last) = match kind {
                Kind::Word | Kind::Close => (at, at),
                Kind::Optional | Kind::Choice => (at, self.closer(at)),
                Kind::Or | Kind::Repeat => (opener, self.closer(opener)),
            };
            if !matches!(kind, Kind::Or | Kind::Close) {
                rest.push_str(if rest.is_empty() { "" } else { " " });
                rest.push_str(&self.text[self.tokens[first].start..self.tokens[last].end]);
            }
            at = last + 1;
        }
        rest
    }
}
