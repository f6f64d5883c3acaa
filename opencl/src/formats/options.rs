//! Build options. Only those that the specification defines, and a few common others, reach Clang.

use ncpu_compile::{OpenClOptions, split_options};

/// These allow something that ncpu does not do, or ask for what it always does.
const IGNORED_OPTIONS: [&str; 4] =
    ["-profiling", "-cl-no-subgroup-ifp", "-cl-kernel-arg-info", "-cl-no-signed-zeroes"];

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
        let words = split_options(text).ok_or("the options end inside a quotation")?;
        let (mut options, mut words) = (Self::default(), words.into_iter());
        let mut enables_link_options = false;
        while let Some(word) = words.next() {
            let common = &mut options.common;
            // DPC++ passes the level to both steps.
            if common.take_for_lowering(&word)
                || common.take_for_arithmetic(&word)
                || (step == Step::Compile
                    && (common.take_for_source(&word, &mut words)? || common.take_for_clang(&word)))
            {
                continue;
            }
            match (&*String::from_utf8_lossy(&word), step) {
                (name, _) if IGNORED_OPTIONS.contains(&name) => {}
                // SYCL programs pass their tuning for Intel's GPUs to any device.
                (name, _) if name.starts_with("-ze-") || name.starts_with("-cl-intel-") => {}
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
        options.common.lowering.apply(Default::default())?;
        Ok(options)
    }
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
