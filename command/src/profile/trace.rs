//! The timeline, in Chrome's Trace Event Format, which Perfetto reads.

use std::collections::HashMap;
use std::io::{self, Write};

use ncpu_journal::Work;
use serde_json::json;

use super::totals::{Names, name_of};

pub struct Slice {
    pub process: u64,
    pub queue: u32,
    pub started: u64,
    pub ended: u64,
    pub work: Work,
}

/// The slices of one track must not overlap, so a queue that runs several commands at once gets several tracks.
pub fn write(file: &mut dyn Write, mut slices: Vec<Slice>, names: &Names) -> io::Result<()> {
    slices.sort_by_key(|slice| slice.started);
    let origin = slices.first().map_or(0, |slice| slice.started);
    let micros = |nanos: u64| nanos as f64 / 1e3;
    // For each queue, the number of each track and when it is free.
    let (mut tracks, mut track_count) = (HashMap::<(u64, u32), Vec<(u64, u64)>>::new(), 0);
    write!(file, "{{\"displayTimeUnit\": \"ns\", \"traceEvents\": [")?;
    for (index, Slice { process, queue, started, ended, work }) in slices.into_iter().enumerate() {
        writeln!(file, "{}", if index > 0 { "," } else { "" })?;
        let own = tracks.entry((process, queue)).or_default();
        let free = own.iter().position(|&(_, free_at)| free_at <= started).unwrap_or(own.len());
        if free == own.len() {
            track_count += 1;
            own.push((track_count, 0));
            let name = json!({"name": format!("queue {queue}")});
            writeln!(
                file,
                "{},",
                json!({"ph": "M", "name": "thread_name", "pid": process, "tid": track_count, "args": name})
            )?;
        }
        own[free].1 = ended;
        let (category, name, details) = match work {
            Work::Launch { kernel, global_size, local_size } => {
                let local_size = Some(local_size).filter(|size| size[0] > 0);
                (
                    "kernel",
                    names[&kernel].as_str(),
                    json!({"global size": global_size, "local size": local_size}),
                )
            }
            Work::Transfer { kind, bytes } => ("transfer", name_of(kind), json!({"bytes": bytes})),
        };
        let event = json!({
            "ph": "X", "cat": category, "name": name, "pid": process, "tid": own[free].0,
            "ts": micros(started - origin), "dur": micros(ended - started), "args": details,
        });
        write!(file, "{event}")?;
    }
    writeln!(file, "\n]}}")
}
