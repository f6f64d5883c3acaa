//! Build options. Only those that the specification defines, and a few common others, reach Clang.

use ncpu_compile::OpenClOptions;

/// Options for which Clang has the same name. Linking accepts and ignores them.
const MATH_OPTIONS: [&str; 6] = [
    "-cl-fp32-correctly-rounded-divide-sqrt",
    "-cl-no-signed-zeros",
    "-cl-unsafe-math-optimizations",
    "-cl-finite-math-only",
    "-cl-fast-relaxed-math",
    "-cl-mad-enable",
];
/// Options for which Clang has the same name, and that linking does not take.
const COMPILER_OPTIONS: [&str; 14] = [
    "-g",
    "-gline-tables-only",
    "-cl-single-precision-constant",
    "-cl-strict-aliasing",
    "-cl-uniform-work-group-size",
    "-cl-std=CL1.0",
    "-cl-std=CL1.1",
    "-cl-std=CL1.2",
    "-cl-std=CL2.0",
    "-cl-std=CL3.0",
    "-cl-std=CL3.1",
    "-cl-std=CLC++",
    "-cl-std=CLC++1.0",
    "-cl-std=CLC++2021",
];
/// These allow something that ncpu does not do, or ask for what it always does.
const IGNORED_OPTIONS: [&str; 4] = [
    "-profiling",
    "-cl-no-subgroup-ifp",
    "-cl-kernel-arg-info",
    "-cl-no-signed-zeroes",
];

#[derive(Clone, Copy, PartialEq)]
pub enum Step {
    Compile,
    Link,
}

#[derive(Debug, Default, PartialEq)]
pub struct Options {
    pub common: OpenClOptions,
    pub creates_library: bool,
}

impl Options {
    pub fn read(text: &[u8], step: Step) -> Result<Self, String> {
        let words = split(text).ok_or("the options end inside a quotation")?;
        let (mut options, mut words) = (Self::default(), words.into_iter());
        let mut enables_link_options = false;
        while let Some(word) = words.next() {
            let common = &mut options.common;
            // DPC++ passes the level to both steps.
            if common.take_for_lowering(&word)
                || (step == Step::Compile && common.take_for_source(&word, &mut words)?)
            {
                continue;
            }
            match (&*String::from_utf8_lossy(&word), step) {
                (name, _) if IGNORED_OPTIONS.contains(&name) => {}
                // SYCL programs pass their tuning for Intel's GPUs to any device.
                (name, _) if name.starts_with("-ze-") || name.starts_with("-cl-intel-") => {}
                (name, _) if MATH_OPTIONS.contains(&name) => common.for_clang.push(name.into()),
                (name, Step::Compile) if COMPILER_OPTIONS.contains(&name) => {
                    common.for_clang.push(name.into())
                }
                // With Intel's drivers it names a file to which the debugger is to refer.
                ("-s", Step::Compile) => _ = words.next().ok_or("the option -s needs a value")?,
                ("-create-library", Step::Link) => options.creates_library = true,
                ("-enable-link-options", Step::Link) => enables_link_options = true,
                ("-g", Step::Link) => {}
                (name, _) => return Err(format!("unknown option '{name}'")),
            }
        }
        if enables_link_options && !options.creates_library {
            return Err("-enable-link-options needs -create-library".to_owned());
        }
        Ok(options)
    }
}

/// Words end at white space, unless it is in double quotes or after a backslash. These are not a shell's rules,
/// since programs also pass a bare `#` or `'c'`. So single quotes only group a word or a value that has a space.
fn split(mut text: &[u8]) -> Option<Vec<Vec<u8>>> {
    let (mut words, mut word, mut is_quoted) = (Vec::new(), None::<Vec<u8>>, false);
    while let [byte, rest @ ..] = text {
        text = rest;
        let may_group =
            !is_quoted && word.as_deref().is_none_or(|start| matches!(start, [.., b'='] | [b'-', _]));
        let group =
            (*byte == b'\'' && may_group).then(|| Some(&rest[..rest.iter().position(|&end| end == b'\'')?]));
        match (byte, rest, group.flatten().filter(|group| group.len() > 1 && group.contains(&b' '))) {
            (_, _, Some(group)) => {
                word.get_or_insert_default().extend(group);
                text = &rest[group.len() + 1..];
            }
            (b'\\', [next @ (b'"' | b' '), rest @ ..], _) => {
                word.get_or_insert_default().push(*next);
                text = rest;
            }
            (b'"', ..) => {
                word.get_or_insert_default();
                is_quoted = !is_quoted;
            }
            _ if byte.is_ascii_whitespace() && !is_quoted => words.extend(word.take()),
            _ => word.get_or_insert_default().push(*byte),
        }
    }
    words.extend(word);
    (!is_quoted).then_some(words)
}

#[cfg(test)]
mod tests {
    use super::*;

    fn for_clang(text: &str) -> Result<Vec<String>, String> {
        let words = Options::read(text.as_bytes(), Step::Compile)?.common.for_clang;
        Ok(words.into_iter().map(|word| String::from_utf8(word).unwrap()).collect())
    }

    #[test]
    fn values_are_joined_and_nothing_is_expanded() {
        let words = for_clang("-D A=$(x) -I \"d é\"\r\n-DB='1 + 2' -D @file -w").unwrap();
        assert_eq!(words, ["-DA=$(x)", "-Id é", "-DB=1 + 2", "-D@file", "-w"]);
    }

    #[test]
    fn what_a_shell_would_take_away_stays() {
        let words = for_clang(r##"-DC='a' -I o'brien -DS=\"#1\" -I a\ b\c -DN='\n'"##).unwrap();
        assert_eq!(words, ["-DC='a'", "-Io'brien", "-DS=\"#1\"", r"-Ia b\c", r"-DN='\n'"]);
    }

    #[test]
    fn other_options_are_refused() {
        for text in [
            "-o x",
            "-Wp,-MD,x",
            "-Xclang -load",
            "@file",
            "x.cl",
            "-D",
            "-I \"\"",
            "-DA #x -DB",
            "-D\"A",
            "-cl-std=CL9",
            "-create-library",
        ] {
            assert!(for_clang(text).is_err(), "{text}");
        }
        assert!(Options::read(b"-DA", Step::Link).is_err());
        assert!(Options::read(b"-enable-link-options", Step::Link).is_err());
    }
}
