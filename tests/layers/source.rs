//! Reads a crate's source as the compiler does, so that a rule cannot be dodged by how a path is written.

use proc_macro2::{Delimiter, TokenStream, TokenTree};
use quote::ToTokens;
use std::fs;
use std::path::Path;
use syn::{Attribute, Item};

/// The code of one module, without its comments, its tests and its child modules.
pub struct Module {
    /// Its path from the crate's root, such as `["engine", "cluster"]`.
    pub path: Vec<String>,
    /// Its child modules, in the order in which it declares them.
    pub children: Vec<String>,
    /// Every identifier and literal, as written.
    pub words: Vec<String>,
    /// Every path of two or more names. One that starts with `crate`, `super` or `self` is given from `crate`.
    pub paths: Vec<Vec<String>>,
    /// The name and type of each `static` item, such as `mut COUNT : u32`.
    pub statics: Vec<String>,
}

impl Module {
    pub fn name(&self) -> String {
        self.path.join("::")
    }

    pub fn is_within(&self, ancestor: &[&str]) -> bool {
        self.path.len() >= ancestor.len() && self.path.iter().zip(ancestor).all(|(own, other)| own == other)
    }

    /// The paths that it names within its own crate, without `crate`.
    pub fn imports(&self) -> impl Iterator<Item = &[String]> {
        self.paths.iter().filter(|path| path[0] == "crate").map(|path| &path[1..])
    }
}

/// Reads `lib.rs` in a folder of the repository, and every module that it leads to.
pub fn read_crate(folder: &str) -> Vec<Module> {
    let folder = Path::new(env!("CARGO_MANIFEST_DIR")).join(folder);
    let mut modules = Vec::new();
    read_items(parse_file(&folder.join("lib.rs")), Vec::new(), &folder, &mut modules);
    modules
}

/// Reads a crate whose modules are all written inline.
pub fn read_sample(text: &str) -> Vec<Module> {
    let mut modules = Vec::new();
    read_items(syn::parse_file(text).unwrap().items, Vec::new(), Path::new(""), &mut modules);
    modules
}

fn parse_file(file: &Path) -> Vec<Item> {
    let text = fs::read_to_string(file).unwrap_or_else(|error| panic!("{}: {error}", file.display()));
    syn::parse_file(&text).unwrap().items
}

fn read_items(items: Vec<Item>, path: Vec<String>, folder: &Path, modules: &mut Vec<Module>) {
    let mut module = Module {
        path,
        children: Vec::new(),
        words: Vec::new(),
        paths: Vec::new(),
        statics: Vec::new(),
    };
    for item in items.into_iter().filter(|item| !is_only_for_tests(item)) {
        let Item::Mod(child) = item else {
            scan(item.into_token_stream(), &mut module);
            continue;
        };
        let name = child.ident.to_string();
        let child_folder = folder.join(&name);
        let items = match child.content {
            Some((_, items)) => items,
            None if child_folder.join("mod.rs").exists() => parse_file(&child_folder.join("mod.rs")),
            None => parse_file(&child_folder.with_extension("rs")),
        };
        let child_path = [module.path.clone(), vec![name.clone()]].concat();
        read_items(items, child_path, &child_folder, modules);
        module.children.push(name);
    }
    modules.push(module);
}

fn is_only_for_tests(item: &Item) -> bool {
    let attributes_of = |input: syn::parse::ParseStream| {
        let attributes = input.call(Attribute::parse_outer)?;
        input.parse::<TokenStream>()?;
        Ok(attributes)
    };
    let attributes = syn::parse::Parser::parse2(attributes_of, item.to_token_stream()).unwrap();
    attributes
        .iter()
        .any(|attribute| attribute.meta.to_token_stream().to_string() == "cfg (test)")
}

/// Works on tokens and not on the syntax tree, because that also sees inside macros such as `html!`.
fn scan(stream: TokenStream, module: &mut Module) {
    let tokens: Vec<TokenTree> = stream.into_iter().collect();
    for (at, token) in tokens.iter().enumerate() {
        match token {
            TokenTree::Group(group) if is_doc_comment(group) => {}
            TokenTree::Group(group) => scan(group.stream(), module),
            TokenTree::Literal(literal) => module.words.push(literal.to_string()),
            TokenTree::Ident(ident) => {
                module.words.push(ident.to_string());
                let is_lifetime = at > 0 && tokens[at - 1].to_string() == "'";
                if ident == "static" && !is_lifetime {
                    let declaration = tokens[at + 1..].iter().map(TokenTree::to_string);
                    let declaration: Vec<String> = declaration.take_while(|token| token != "=").collect();
                    module.statics.push(declaration.join(" "));
                }
                let continues_a_path = at >= 2 && starts_with_separator(&tokens[at - 2..]);
                if !continues_a_path {
                    let paths = paths_at(&tokens[at..]).into_iter().filter(|path| path.len() > 1);
                    let paths: Vec<_> = paths.map(|path| from_root(path, &module.path)).collect();
                    module.paths.extend(paths);
                }
            }
            TokenTree::Punct(_) => {}
        }
    }
}

fn is_doc_comment(group: &proc_macro2::Group) -> bool {
    let first = group.stream().into_iter().next();
    group.delimiter() == Delimiter::Bracket && matches!(first, Some(TokenTree::Ident(name)) if name == "doc")
}

fn starts_with_separator(tokens: &[TokenTree]) -> bool {
    let is_colon = |token: &TokenTree| matches!(token, TokenTree::Punct(punct) if punct.as_char() == ':');
    tokens.len() >= 2 && tokens[..2].iter().all(is_colon)
}

/// The paths that start at the first token. `a::{b, c::d}` gives `a::b` and `a::c::d`.
fn paths_at(tokens: &[TokenTree]) -> Vec<Vec<String>> {
    match tokens {
        [TokenTree::Ident(name), rest @ ..] => {
            let mut endings = if starts_with_separator(rest) {
                paths_at(&rest[2..])
            } else {
                Vec::new()
            };
            if endings.is_empty() {
                endings.push(Vec::new());
            }
            endings
                .into_iter()
                .map(|ending| [vec![name.to_string()], ending].concat())
                .collect()
        }
        [TokenTree::Group(group), ..] if group.delimiter() == Delimiter::Brace => {
            let inner: Vec<TokenTree> = group.stream().into_iter().collect();
            inner.split(|token| token.to_string() == ",").flat_map(paths_at).collect()
        }
        _ => Vec::new(),
    }
}

fn from_root(path: Vec<String>, module: &[String]) -> Vec<String> {
    let climbs = path.iter().take_while(|name| *name == "super").count();
    let rest = match climbs {
        0 if path[0] == "self" => &path[1..],
        0 => return path,
        _ => &path[climbs..],
    };
    [&["crate".to_string()], &module[..module.len() - climbs], rest].concat()
}
