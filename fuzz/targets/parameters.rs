//! The parser of `ncpu<...>` takes any text, and gives only options that the pipeline can obey.
#![no_main]

use ncpu_protocol::Options;

libfuzzer_sys::fuzz_target!(|text: &str| {
    let parsed = text.parse::<Options>();
    let each_is_valid = text.split(';').all(|parameter| parameter.parse::<Options>().is_ok());
    let has = |key: &str| text.split(';').any(|parameter| parameter.trim().starts_with(key));
    assert_eq!(parsed.is_ok(), each_is_valid && !(has("cpu=") && has("cpus=")));

    let Ok(options) = parsed else { return };
    assert!(options.level <= 3);
    assert!(options.choices.width.is_none_or(|width| [1, 2, 4, 8, 16, 32, 64].contains(&width)));
    assert!(options.cpu.as_ref().is_none_or(|cpu| !cpu.is_empty() && !cpu.contains('\0')));
    assert!(!format!("no-vectorize;{text}").parse::<Options>().unwrap().vectorizes());
    assert_eq!(options.to_string().parse().as_ref(), Ok(&options));
    assert_eq!(format!("{text};{text}").parse(), Ok(options));
});
