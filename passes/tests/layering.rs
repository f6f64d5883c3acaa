//! The source's modules depend one way.

use std::collections::{BTreeMap, BTreeSet};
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

fn module_of(root: &Path, file: &Path) -> ModulePath {
    let relative = file.strip_prefix(root).unwrap().with_extension("");
    let names = relative.iter().map(|name| name.to_str().unwrap().to_owned());
    names.filter(|name| !["mod", "lib", "main"].contains(&name.as_str())).collect()
}

/// For each name that a module imports from one of its members, that member.
fn origins(source: &str) -> BTreeMap<String, String> {
    let mut paths = Vec::new();
    for line in source.split("\nuse ").skip(1).chain(source.split("\npub use ").skip(1)) {
        read_paths(line, Vec::new(), &mut paths);
    }
    paths.into_iter().filter_map(|path| Some((path.last()?.clone(), path[0].clone()))).collect()
}

/// The pairs of members of a crate's module `parent` of which the first uses the second.
fn dependencies(crate_folder: &str, parent: &[&str]) -> BTreeSet<(String, String)> {
    let root = workspace().join(crate_folder).join("src");
    let read = |file: PathBuf| (module_of(&root, &file), fs::read_to_string(file).unwrap());
    let sources = Vec::from_iter(source_files(&root).into_iter().map(read));
    let member =
        |path: &ModulePath| path.get(parent.len()).filter(|_| path[..parent.len()] == *parent).cloned();
    let members = BTreeSet::from_iter(sources.iter().filter_map(|(own, _)| member(own)));
    let origins = origins(&sources.iter().find(|(own, _)| own == parent).unwrap().1);
    let resolve = |name: String| members.get(&name).or_else(|| members.get(origins.get(&name)?)).cloned();
    let mut pairs = BTreeSet::new();
    for (own, source) in &sources {
        let Some(user) = member(own) else { continue };
        let used = used_paths(source, own).into_iter().filter_map(|path| resolve(member(&path)?));
        pairs.extend(used.filter(|used| *used != user).map(|used| (user.clone(), used)));
    }
    pairs
}

fn workspace() -> &'static Path {
    Path::new(env!("CARGO_MANIFEST_DIR")).parent().unwrap()
}

fn crate_folders() -> Vec<String> {
    let manifest = fs::read_to_string(workspace().join("Cargo.toml")).unwrap();
    let list = manifest.split_once("members = [").unwrap().1.split_once(']').unwrap().0;
    list.split('"').skip(1).step_by(2).map(String::from).collect()
}

fn assert_uses_only_earlier(crate_folder: &str, parent: &[&str], order: &[&str]) {
    let position = |name: &str| {
        order.iter().position(|&listed| listed == name).unwrap_or_else(|| panic!("{name} is not listed"))
    };
    let pairs = dependencies(crate_folder, parent);
    assert!(!pairs.is_empty());
    for (user, used) in pairs {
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
    assert_uses_only_earlier(
        "passes",
        &[],
        &[
            "llvm",
            "model",
            "analysis",
            "emit",
            "stages",
            "pipeline",
            "refusals",
            "processors",
            "passes",
            "pieces",
            "whole",
        ],
    );
    assert_uses_only_earlier("opencl", &[], &["error", "formats", "ffi", "objects", "api", "icd"]);
}

#[test]
fn each_stage_uses_only_those_before_it() {
    let stages = "import retarget builtins canonicalize checks arithmetic variables state regions vectorize scalar entries optimize prepare";
    assert_uses_only_earlier("passes", &["stages"], &stages.split(' ').collect::<Vec<_>>());
    assert_uses_only_earlier("passes", &["stages", "vectorize"], &["plan", "expose", "widen"]);
}

#[test]
fn no_modules_use_each_other() {
    let mut found = Vec::new();
    for crate_folder in crate_folders() {
        let root = workspace().join(&crate_folder).join("src");
        let folders = source_files(&root).into_iter().map(|file| module_of(&root, file.parent().unwrap()));
        // The handles mirror LLVM's classes, which refer to each other.
        let is_checked = |folder: &ModulePath| crate_folder != "passes" || *folder != ["llvm"];
        for folder in BTreeSet::from_iter(folders.filter(is_checked)) {
            let parent = Vec::from_iter(folder.iter().map(String::as_str));
            let pairs = cycles(dependencies(&crate_folder, &parent));
            found.extend((!pairs.is_empty()).then(|| format!("{crate_folder} {parent:?}: {pairs:?}")));
        }
    }
    assert!(found.is_empty(), "{}", found.join("\n"));
}

#[test]
fn a_name_from_the_crate_leads_to_its_module() {
    assert!(dependencies("runtime", &[]).contains(&("range".to_owned(), "kernel".to_owned())));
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
