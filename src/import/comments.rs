//! Writes the notes of an import as YAML comments, so that they stay with the scenario when it is saved.

const WIDTH: usize = 110;

/// Returns the sentences as a list under a heading, wrapped to a readable width. With no sentences it is empty.
pub(super) fn header(sentences: &[String]) -> String {
    if sentences.is_empty() {
        return String::new();
    }
    let mut lines = vec![String::from("# Unknown, or left out:")];
    for sentence in sentences {
        let mut line = String::from("# -");
        for word in sentence.split(' ') {
            if line.len() + word.len() >= WIDTH {
                lines.push(line);
                line = String::from("#  ");
            }
            line.push(' ');
            line.push_str(word);
        }
        lines.push(line);
    }
    lines.join("\n") + "\n"
}
