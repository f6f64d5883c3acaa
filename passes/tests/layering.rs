//! The source's modules depend one way.

use std::collections::BTreeSet;
use std::fs;
use std::path::{Path, PathBuf};

type ModulePath = Vec<String>;

fn source_files(folder: &Path) -> Vec<PathBuf> {
    let entries = fs::read_dir(folder).unwrap().map(|entry| entry.unwrap().path());
    entries
        .flat_map(|path| if path.is_dir() { source_files(&path) } else { vec![path] })
        .filter(|path| path.extension().is_some_and(|extension| extension == "rs"))
        .collect()
}

/// Reads `a::b` or `a::{b, c::d}` from the start of `text`, and adds each path in it to `paths`.
fn read_paths<'a>(mut text: &'a str, mut path: ModulePath, paths: &mut Vec<ModulePath>) -> &'a str {
    loop {
        if let Some(mut list) = text.strip_prefix('{') {
            loop {
                list = list.trim_start_matches([',', ' ', '\n']);
                match list.strip_prefix('}') {
                    Some(rest) => return rest,
                    None => {
                        list =
                            read_paths(list, path.clone(), paths).trim_start_matches(|c| c != ',' && c != '}')
                    }
                }
            }
        }
        let (name, rest) = text.split_at(text.find(|c: char| !c.is_alphanumeric() && c != '_').unwrap());
        match name {
            "crate" => path.clear(),
            "super" => _ = path.pop(),
            "self" => {}
            _ => path.push(name.into()),
        }
        let Some(rest) = rest.strip_prefix("::") else {
            paths.push(path);
            return rest;
        };
        text = rest;
    }
}

/// What the module `own` names through `crate::` and `super::`, outside comments and unit tests.
fn used_paths(source: &str, own: &ModulePath) -> Vec<ModulePath> {
    let lines = source.lines().take_while(|&line| line != "mod tests {");
    let code: String = lines.flat_map(|line| [line.split("//").next().unwrap(), "\n"]).collect();
    let (mut rest, mut paths) = (code.as_str(), Vec::new());
    while let Some(start) = ["crate::", "super::"].iter().filter_map(|root| rest.find(root)).min() {
        rest = read_paths(&rest[start..], own.clone(), &mut paths);
    }
    paths
}

/// The pairs of members of a crate's module `parent` of which the first uses the second.
fn dependencies(crate_folder: &str, parent: &[&str]) -> BTreeSet<(String, String)> {
    let root = Path::new(env!("CARGO_MANIFEST_DIR")).join("..").join(crate_folder).join("src");
    let member =
        |path: &ModulePath| path.get(parent.len()).filter(|_| path[..parent.len()] == *parent).cloned();
    let mut pairs = BTreeSet::new();
    for file in source_files(&root) {
        let relative = file.strip_prefix(&root).unwrap().with_extension("");
        let names = relative.iter().map(|name| name.to_str().unwrap().to_owned());
        let own: ModulePath = names.filter(|name| !["mod", "lib", "main"].contains(&name.as_str())).collect();
        let Some(user) = member(&own) else { continue };
        let used = used_paths(&fs::read_to_string(&file).unwrap(), &own);
        pairs.extend(
            used.iter().filter_map(member).filter(|used| *used != user).map(|used| (user.clone(), used)),
        );
    }
    assert!(!pairs.is_empty(), "found no dependency in {crate_folder} {parent:?}");
    pairs
}

fn assert_uses_only_earlier(parent: &[&str], order: &[&str]) {
    let position = |name: &str| {
        order.iter().position(|&listed| listed == name).unwrap_or_else(|| panic!("{name} is not listed"))
    };
    for (user, used) in dependencies("passes", parent) {
        assert!(position(&used) < position(&user), "{user} uses {used}, which comes after it");
    }
}

/// Drops each dependency on a module that has none itself, until only cycles and their users are left.
fn cycles(mut pairs: BTreeSet<(String, String)>) -> BTreeSet<(String, String)> {
    loop {
        let (count, users) =
            (pairs.len(), pairs.iter().map(|(user, _)| user.clone()).collect::<BTreeSet<_>>());
        pairs.retain(|(_, used)| users.contains(used));
        if pairs.len() == count {
            return pairs;
        }
    }
}

#[test]
fn each_folder_uses_only_those_before_it() {
    assert_uses_only_earlier(&[], &["llvm", "model", "analysis", "emit", "stages", "pieces", "whole"]);
}

#[test]
fn each_stage_uses_only_those_before_it() {
    let stages = "retarget builtins checks canonicalize state regions vectorize scalar entries optimize prepare refusals processors";
    assert_uses_only_earlier(&["stages"], &stages.split(' ').collect::<Vec<_>>());
    assert_uses_only_earlier(&["stages", "vectorize"], &["plan", "expose", "widen"]);
}

#[test]
fn no_modules_use_each_other() {
    let folders = [
        ("passes", &["model"][..]),
        ("passes", &["analysis"]),
        ("passes", &["emit"]),
        ("sycl/adapter", &[]),
        ("sycl/driver", &[]),
    ];
    for (crate_folder, parent) in folders {
        assert_eq!(
            cycles(dependencies(crate_folder, parent)),
            BTreeSet::new(),
            "in {crate_folder} {parent:?}"
        );
    }
}

#[test]
fn a_cycle_through_nested_imports_is_found() {
    let own = ["stages", "a"].map(String::from).to_vec();
    let source = "use super::{b::{self, X as Y},\n c};\n// crate::d\nfn f() { crate::e::g() }\n";
    let paths: Vec<String> = used_paths(source, &own).iter().map(|path| path.join("::")).collect();
    assert_eq!(paths, ["stages::b", "stages::b::X", "stages::c", "e::g"]);
    let pairs = [("a", "b"), ("b", "a"), ("b", "c")].map(|(user, used)| (user.to_owned(), used.to_owned()));
    assert_eq!(cycles(pairs.into()).len(), 2);
}
