//! Links as they arrive from other programs: wrapped, cut short or damaged.

use crate::support::*;
use crate::text::CLEAN;
use placeground::scenario;

#[test]
fn a_link_survives_a_mail_program_and_says_when_it_is_cut() {
    let link = format!("https://example.org/play/{}", scenario::share(&parse(CLEAN), None).unwrap());
    let (start, end) = link.split_at(70);
    assert_eq!(scenario::open_link(&format!("{start}\n  {end}).")).unwrap().0, parse(CLEAN));
    for length in 29..link.len() {
        assert_has(&scenario::open_link(&link[..length]).unwrap_err().message, "incomplete");
    }
    assert_has(&scenario::open_link(&format!("{start}AAAA{end}")).unwrap_err().message, "damaged");
    assert_has(&scenario::open_link(&link.replace("#v1", "#v2")).unwrap_err().message, "newer");
}

#[test]
fn a_link_is_known_in_a_file_with_a_byte_order_mark_and_in_angle_brackets() {
    let link = format!("https://example.org/{}", scenario::share(&parse(CLEAN), None).unwrap());
    for text in [format!("\u{feff}{link}\r\n"), format!("<{link}>")] {
        assert_eq!(scenario::read(&text).unwrap().0, parse(CLEAN));
    }
}
