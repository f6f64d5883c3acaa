use super::*;

fn round_trip(name: &str) -> Signature {
    let signature = read(name).unwrap_or_else(|| panic!("{name} does not read"));
    assert_eq!(write(&signature), name);
    signature
}

#[test]
fn substitutions_stand_for_earlier_types() {
    let float4 = Type::Vector(4, Scalar::Float);
    let signature = round_trip("_Z5fractDv4_fPU3AS1S_");
    assert_eq!(signature.name, "fract");
    assert_eq!(signature.parameters, [float4.clone(), Type::pointer(1, float4)]);
}

#[test]
fn nested_names_share_their_scopes() {
    let name = "_Z18__spirv_AtomicIAddPU3AS1iN5__spv5Scope4FlagENS1_19MemorySemanticsMask4FlagEi";
    let path = ["__spv", "MemorySemanticsMask", "Flag"].map(String::from);
    assert_eq!(round_trip(name).parameters[2], Type::Named(path.to_vec()));
}

#[test]
fn a_name_without_substitutions_reads_the_same() {
    assert_eq!(read("_Z3dotDv4_fDv4_f"), Some(round_trip("_Z3dotDv4_fS_")));
}

#[test]
fn a_template_reads_as_its_instance() {
    assert_eq!(read("_Z4copyIDv4_jET_PU3AS1KS1_m"), read("_Z4copyPU3AS1KDv4_jm"));
    assert!(read("_Z4copyPU3AS1KDv4_jm").is_some());
}

#[test]
fn malformed_names_do_not_read() {
    let deep = format!("_Z1f{}i", "P".repeat(100_000));
    #[rustfmt::skip]
    let names = [
        "", "_Z", "sin", "_Z0v", "_Z3sin", "_Z9sinf", "_Z99999999999999999999f", "_Z1\u{e9}v", "_Z1fS_", "_Z1fvv",
        "_Z1fSZZZZZZZZZZZZZZZZZZZZ_", "_Z1fDv4", "_Z1fN1a", "_Z1fI", "_Z1fT_", "_Z1fPU3AS\u{e9}i", "_Z1fPiS_", &deep,
    ];
    for name in names {
        assert_eq!(read(name), None, "{name:.40}");
    }
}

/// Every short string of the grammar's pieces either does not read, or reads the same once written.
#[test]
fn writing_keeps_the_meaning_of_all_that_reads() {
    const PIECES: [&str; 14] =
        ["i", "v", "P", "K", "U3AS1", "U7_Atomic", "Dv2_f", "S_", "S0_", "S1_", "N", "1a", "E", "I"];
    let mut readable = 0;
    for number in 0..PIECES.len().pow(5) {
        let pieces = (0..5).map(|place| PIECES[number / PIECES.len().pow(place) % PIECES.len()]);
        let name = format!("_Z1f{}", pieces.collect::<String>());
        if let Some(signature) = read(&name) {
            assert_eq!(read(&write(&signature)), Some(signature), "{name}");
            readable += 1;
        }
    }
    assert!(readable > 1000);
}
