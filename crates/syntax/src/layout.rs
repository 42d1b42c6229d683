//! Turns indentation into tokens: a `Newline` after each line, and an `Indent` and a `Dedent` round each block.

use crate::complaints::Complaints;
use crate::scan::{Line, USUAL_TAB, width};
use crate::token::{Kind, LineId, Token};

/// Every `Indent` has its `Dedent`, and the last token is `End`.
pub fn tokens(lines: Vec<Line>, text: &str, complaints: &mut Complaints) -> Vec<Token> {
    let tab = tab_width(&lines);
    let mut tokens = Vec::new();
    let mut levels = vec![0];
    // The width of the line above, if it ends in a colon.
    let mut header = None;
    // The width last complained of. Further lines that share it are the same mistake.
    let mut stray = None;
    for line in lines {
        let (first, last) = (line.tokens[0], line.tokens[line.tokens.len() - 1]);
        let width = width(line.indentation, tab);
        if width > header.unwrap_or(levels[levels.len() - 1]) {
            levels.push(width);
            tokens.push(Token { kind: Kind::Indent, ..first });
        }
        // A line between two levels stays in the inner block, whose variables it may use, unless it is an `else`.
        while let [.., outer, inner] = levels[..]
            && width < inner
            && (width <= outer || matches!(first.kind, Kind::Else | Kind::Elif))
        {
            levels.pop();
            tokens.push(Token { kind: Kind::Dedent, ..first });
        }
        if width == 0 {
            stray = None;
        } else if width != levels[levels.len() - 1] && stray.replace(width) != Some(width) {
            let hint = "indent it exactly as far as the other lines of its block";
            complaints.add_at(first, "this line does not line up with any block above it", hint);
        }
        header = (last.kind == Kind::Colon).then_some(width);
        tokens.extend(line.tokens);
        tokens.push(Token { kind: Kind::Newline, start: last.end, ..last });
    }
    let end = Token { kind: Kind::End, start: text.len(), end: text.len(), line: LineId(text.len()) };
    tokens.extend(levels[1..].iter().map(|_| Token { kind: Kind::Dedent, ..end }));
    tokens.push(end);
    tokens
}

/// A tab is as wide as the first indentation made of spaces, so that a file may mix the two.
fn tab_width(lines: &[Line]) -> usize {
    let spaced = lines.iter().filter(|line| !line.indentation.contains('\t'));
    spaced.map(|line| width(line.indentation, USUAL_TAB)).find(|&width| width > 0).unwrap_or(USUAL_TAB)
}
