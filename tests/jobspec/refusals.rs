//! Faulty and outsized jobspecs are refused with their cause and their line.

use super::*;

#[test]
fn faults_name_their_line_and_cause() {
    let rule = |kind: &str, rest: &str| in_group(&format!("{kind} {{\nattribute = meta.a\n{rest}\n}}"));
    let cases = [
        (in_group("contraint {}"), 4, "did you mean `constraint`?"),
        (in_task("resources { memroy = 10 }"), 6, "did you mean `memory`?"),
        (job("type = \"servce\"", TASK), 2, "did you mean `service`?"),
        (in_task("lifecycle { hook = \"pre-start\" }"), 6, "did you mean `prestart`?"),
        (rule("constraint", "operator = \"regex\""), 6, "did you mean `regexp`?"),
        (
            in_group("spread { attribute = meta.a }\nconstraint { attribute = node.clas }"),
            5,
            "`${node.class}`?",
        ),
        (in_group("count = lenght([])"), 4, "did you mean `length`?"),
        (in_group("count = var.n"), 4, "unknown variable `n`"),
        (in_group("count = -1"), 4, "at least 0"),
        (in_group("count = 2.5"), 4, "whole number"),
        (in_group("count = 1000001"), 4, "limit of 1000000"),
        (in_task("resources {\ncpu = 1\ncores = 1\n}"), 6, "not both"),
        (in_task("resources {}\nresources {}"), 7, "one `resources` block"),
        (in_task("constraint { distinct_hosts = true }"), 6, "belongs to a job or a group"),
        (rule("constraint", ""), 4, "needs a `value`"),
        (rule("constraint", "regexp = \"(\""), 6, "not a pattern"),
        (rule("affinity", "value = 1\nweight = 0"), 7, "cannot be 0"),
        (rule("affinity", "value = 1\nweight = 101"), 7, "limit of 100"),
        (rule("spread", "target \"a\" { percent = 60 }\ntarget \"b\" { percent = 60 }"), 4, "120%"),
        (job(&format!("group \"web\" {{\n{TASK}\n}}"), TASK), 5, "already a group named `web`"),
        (job("type = \"batch\"\nupdate { canary = 1 }", TASK), 3, "no `canary`"),
        (job("type = \"system\"", &format!("count = 2\n{TASK}")), 4, "1 at most"),
        (job("periodic {}", TASK), 2, "only a batch"),
        (job("", ""), 3, "no `task`"),
        (in_group("update { min_healthy_time = \"10\" }"), 4, "its unit"),
        (in_group("meta { a = \"b }"), 4, "not closed"),
        (in_group("count = [[ .count ]]"), 4, "render it first"),
        (in_group("").repeat(2), 8, "one job"),
        (String::new(), 1, "no job"),
    ];
    for (text, line, words) in cases {
        assert_says(&error(&text), line, words);
    }
}

#[test]
fn nothing_overflows_or_runs_away() {
    let deep = |open: &str, middle: &str, close: &str| format!("{}{middle}{}", open.repeat(5000), close.repeat(5000));
    // Each local is made from the one before it, for which `@` stands.
    let chain = |first: &str, next: &str| {
        let locals: String = (1..1500)
            .map(|n| format!("l{n} = {}\n", next.replace('@', &format!("local.l{}", n - 1))))
            .collect();
        format!("locals {{\nl0 = {first}\n{locals}}}\n")
    };
    let big = "join(\"\", [for a in range(1000) : \"0123456789012345678901234567890123456789\"])";
    let expressions = [
        ("1 % 0".into(), "divides by zero"),
        ("1 / 0".into(), "divides by zero"),
        ("9223372036854775807 + 1".into(), "2^53"),
        ("pow(10, 400)".into(), "2^53"),
        ("range(1, 2, 0)".into(), "limit"),
        ("format(\"%999999999d\", 1)".into(), "limit"),
        ("indent(4000000000, \"\\n\")".into(), "limit"),
        (format!("replace({big}, \"\", {big})"), "limit"),
        (format!("regex_replace({big}, \".*a|.\", \"\")"), "limit"),
        ("setproduct(range(999), range(999), range(999))".into(), "limit"),
        (
            "try([for a in range(999) : [for b in range(999) : [for c in range(999) : 1]]], 1)".into(),
            "limit",
        ),
        (deep("[", "", "]"), "limit"),
        (deep("\"${", "1", "}\""), "limit"),
        (deep("!", "true", ""), "at most"),
        (deep("true ? 1 : ", "1", ""), "at most"),
        (deep("1 + ", "1", ""), "at most"),
        (format!("\"{}\"", deep("%{if true}", "", "%{endif}")), "at most"),
        (deep("", "[1]", "[*]"), "limit"),
    ];
    let loops = "dynamic \"a\" {\nfor_each = range(999)\ncontent {\n".repeat(4) + &"}\n}\n".repeat(4);
    let mut cases: Vec<_> = expressions
        .map(|(expression, words)| (in_group(&format!("meta {{ a = {expression} }}")), words))
        .into();
    cases.extend([
        (chain("1", "@") + &in_group("count = local.l1499"), "limit"),
        (chain("\"a\"", "\"${@}${@}\"") + &in_group("count = local.l40"), "limit"),
        (in_task(&format!("config {{\n{loops}}}")), "limit"),
        (in_task(&deep("config {\n", "", "}\n")), "limit"),
        (deep("{\"Job\":", "1", "}"), "limit"),
        (
            in_group(&"constraint {\nattribute = meta.a\nregexp = \"(a{100}){100}\"\n}\n".repeat(1000)),
            "limit",
        ),
        (" ".repeat(5 << 20), "limit"),
    ]);
    for (text, words) in cases {
        let error = jobspec::read(&text, &BTreeMap::new()).map(|_| ()).unwrap_err();
        assert!(error.message.contains(words), "{error}: {}", &text[..text.len().min(200)]);
    }
}

#[test]
fn many_jobspecs_share_one_limit() {
    let text = in_group("meta { a = strlen(indent(9000000, \"\")) }");
    let mut series = jobspec::Series::default();
    let error = (0..100).find_map(|_| series.read(&text, &BTreeMap::new()).err()).unwrap();
    assert!(error.message.contains("in all"), "{error}");
}

#[test]
fn a_key_is_not_given_twice_by_quoting_it() {
    assert_says(&error(&in_group("count = 3\n\"count\" = 3")), 5, "`count` is given twice");
}
