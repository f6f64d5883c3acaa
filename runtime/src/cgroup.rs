//! The limit that a container, or any other control group, sets on the process's memory.

use std::fs::read_to_string;
use std::path::Path;

/// The least limit of the process's group and of those around it. `root` is that of the file system.
pub fn memory_limit(root: &Path) -> Option<u64> {
    let limit_in = |line: &str| {
        let (controllers, group) = line.split_once(':')?.1.split_once(':')?;
        let (mount, file) = match controllers {
            "" => ("sys/fs/cgroup", "memory.max"),
            _ if controllers.split(',').any(|name| name == "memory") => {
                ("sys/fs/cgroup/memory", "memory.limit_in_bytes")
            }
            _ => return None,
        };
        // In a container the mount may be the group itself, whatever path the host has for it.
        let groups = Path::new(group.trim_start_matches('/')).ancestors();
        let limit =
            |group| read_to_string(root.join(mount).join(group).join(file)).ok()?.trim().parse::<u64>().ok();
        groups.filter_map(limit).min()
    };
    read_to_string(root.join("proc/self/cgroup")).ok()?.lines().filter_map(limit_in).min()
}

#[test]
fn the_tightest_limit_counts() {
    let limit = |groups: &str, files: &[(&str, &str)]| {
        let root = tempfile::tempdir().unwrap();
        let files = files.iter().map(|(path, text)| (format!("sys/fs/cgroup/{path}"), *text));
        for (path, text) in files.chain([("proc/self/cgroup".to_owned(), groups)]) {
            let path = root.path().join(path);
            std::fs::create_dir_all(path.parent().unwrap()).unwrap();
            std::fs::write(path, text).unwrap();
        }
        memory_limit(root.path())
    };
    assert_eq!(limit("0::/a/b\n", &[("a/b/memory.max", "max\n"), ("a/memory.max", "70\n")]), Some(70));
    assert_eq!(limit("0::/a\n", &[("a/memory.max", "90\n"), ("memory.max", "80\n")]), Some(80));
    assert_eq!(limit("3:cpu:/\n2:memory:/docker/x\n", &[("memory/memory.limit_in_bytes", "60\n")]), Some(60));
    assert_eq!(limit("0::/\n", &[("memory.max", "max\n")]), None);
}
