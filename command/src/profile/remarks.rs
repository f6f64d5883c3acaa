//! Reads from the compiler's remarks how a kernel was vectorized, and what held it back.

use std::collections::BTreeSet;

const VECTORIZED: &str = "is vectorised: ";
const SCALAR: &str = "stays scalar: ";

#[derive(Debug, Default, PartialEq)]
pub struct Remarks {
    /// Such as "width 8" or "scalar". Each region has one.
    pub forms: BTreeSet<String>,
    /// Each with its file and line. The file is empty if the kernel has no lines.
    pub hindrances: BTreeSet<(String, u32, String)>,
}

impl Remarks {
    /// Each line of `text` is like `remark: FILE:LINE:COLUMN: kernel 'NAME' WHAT`.
    pub fn on(symbol: &[u8], text: &str) -> Self {
        let (subject, mut remarks) =
            (format!(": kernel '{}' ", ncpu_names::readable(symbol)), Self::default());
        for (place, what) in
            text.lines().filter_map(|line| line.strip_prefix("remark: ")?.split_once(&subject))
        {
            if let Some(form) = what.strip_prefix(VECTORIZED) {
                remarks.forms.insert(form.split(',').next().unwrap_or(form).to_owned());
                continue;
            }
            if what.starts_with(SCALAR) {
                remarks.forms.insert("scalar".to_owned());
            }
            let mut parts = place.rsplitn(3, ':').skip(1);
            let line = parts.next().and_then(|line| line.parse().ok()).unwrap_or(0);
            remarks.hindrances.insert((
                parts.next().filter(|_| line > 0).unwrap_or("").to_owned(),
                line,
                what.to_owned(),
            ));
        }
        remarks
    }
}

#[test]
fn only_the_kernels_own_remarks_count() {
    let text = "remark: a:b.cl:3:1: kernel 'k' is vectorised: width 8, tile 32 x 1\n\
                remark: a:b.cl:4:9: kernel 'k' loads with a gather\n\
                remark: a:b.cl:4:20: kernel 'k' loads with a gather\n\
                remark: <unknown>:0:0: kernel 'k' stays scalar: it waits\n\
                remark: a:b.cl:9:1: kernel 'kk' stores with a scatter\n";
    let hindrances = [("a:b.cl", 4, "loads with a gather"), ("", 0, "stays scalar: it waits")];
    let hindrances = hindrances.map(|(file, line, what)| (file.to_owned(), line, what.to_owned())).into();
    assert_eq!(
        Remarks::on(b"k", text),
        Remarks { forms: ["scalar".into(), "width 8".into()].into(), hindrances }
    );
}
