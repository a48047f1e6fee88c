//! Share links: `#v1.DATA.end`, or `#v1.at2-1.DATA.end` with a placement selected. DATA is the scenario as
//! JSON, compressed with zlib, in URL-safe Base64. The last word shows that the link is whole.

use super::{FORMAT_VERSION, Scenario, parse, text};
use crate::limits;
use crate::problem::Problem;
use crate::record::Moment;
use base64::{Engine, engine::general_purpose::URL_SAFE_NO_PAD};
use miniz_oxide::{deflate, inflate};

const END: &str = "end";

/// Where `make serve` puts the playground.
pub const DEFAULT_SITE: &str = "http://localhost:8080/";

/// Whether a text is a link, or the `#` part of one, and not a scenario or a file's name.
pub fn is_link(text: &str) -> bool {
    let start = text
        .trim_start_matches('\u{feff}')
        .split_whitespace()
        .next()
        .unwrap_or("")
        .trim_start_matches('<');
    let scheme = start
        .split_once("://")
        .is_some_and(|(scheme, _)| scheme.chars().all(|c| c.is_ascii_alphabetic()));
    scheme || start.starts_with("#v") && start[2..].starts_with(|c: char| c.is_ascii_digit()) && !text.contains(':')
}

/// Reads a scenario's text, or a link with the placement that it selects.
pub fn read(text: &str) -> Result<(Scenario, Option<Moment>), Problem> {
    if is_link(text) { open_link(text) } else { Ok((parse(text)?, None)) }
}

/// The `#` part of a link to the scenario, whose jobspecs are redacted on the way.
pub fn share(scenario: &Scenario, at: Option<Moment>) -> Result<String, Problem> {
    let json = serde_json::Value::Object(text::entries(&super::redact(scenario)?)).to_string();
    if json.len() > limits::SCENARIO_BYTES {
        return Err(text::too_large());
    }
    let data = URL_SAFE_NO_PAD.encode(deflate::compress_to_vec_zlib(json.as_bytes(), 9));
    let at = at.map_or(String::new(), |at| format!("at{}.", at.to_string().replace('.', "-")));
    Ok(format!("#v{FORMAT_VERSION}.{at}{data}.{END}"))
}

/// Reads a link. White space that a mail program has put in it, and punctuation after it, do no harm.
pub fn open_link(link: &str) -> Result<(Scenario, Option<Moment>), Problem> {
    let fragment: String = link
        .rsplit('#')
        .next()
        .unwrap_or("")
        .replace("%20", "")
        .split_whitespace()
        .collect();
    let parts: Vec<&str> = fragment
        .trim_end_matches(|c: char| c.is_ascii_punctuation())
        .splitn(5, '.')
        .collect();
    let version = parts[0].strip_prefix('v').and_then(|number| number.parse().ok());
    text::check_version(
        version.ok_or_else(|| Problem::new("this link holds no scenario: it should have `#v1.` in it"))?,
    )?;
    let damaged = || Problem::new("this link is damaged: its data, after the `#`, has been changed on the way");
    let (at, data) = match parts[1..] {
        [data, END] => (None, data),
        [at, data, END] => {
            let at = at.strip_prefix("at").and_then(|at| at.replace('-', ".").parse().ok());
            (Some(at.ok_or_else(damaged)?), data)
        }
        [.., END] => return Err(damaged()),
        _ => {
            let cut = format!("it stops {} characters after the `#`, and should end in `.{END}`", fragment.len());
            return Err(Problem::new(format!("this link is incomplete: {cut}. Copy it again, whole")));
        }
    };
    let packed = URL_SAFE_NO_PAD.decode(data).map_err(|_| damaged())?;
    let bytes = inflate::decompress_to_vec_zlib_with_limit(&packed, limits::SCENARIO_BYTES).map_err(|error| {
        if error.status == inflate::TINFLStatus::HasMoreOutput {
            text::too_large()
        } else {
            damaged()
        }
    })?;
    let scenario = parse(std::str::from_utf8(&bytes).map_err(|_| damaged())?)?;
    Ok((scenario, at))
}
