//! What a piece of HCL begins with.

pub fn starts_key(text: &str) -> bool {
    text.starts_with(|c: char| c.is_alphabetic() || c == '_' || c == '"')
}

pub fn first_word(text: &str) -> &str {
    text.split(|c: char| !c.is_alphanumeric() && !"_-.".contains(c))
        .next()
        .unwrap_or_default()
}

pub fn first_line(text: &str) -> &str {
    text.split('\n').next().unwrap_or_default()
}

/// Whether `${…` is a shell's, such as `${PORT:-80}`, or `%{…` is no directive, such as curl's `%{http_code}`.
pub fn is_foreign(sign: char, inner: &str) -> bool {
    let inner = inner.trim_start_matches(['~', ' ', '\t', '\n']);
    let after = inner.trim_start_matches(|c: char| c.is_ascii_alphanumeric() || c == '_');
    let word = &inner[..inner.len() - after.len()];
    if sign == '%' {
        return !["if", "else", "endif", "for", "endfor"].contains(&word);
    }
    let shouted = word.starts_with(|c: char| c.is_ascii_uppercase());
    after.starts_with([':', '#', '@', '^', ',']) || after.starts_with("[@]") || shouted && after.starts_with(['%', '/'])
}
