//! A second user of a cluster, in a process that a test can kill or give another environment, user or working folder.
//! It is this binary again, running only the test below.

use std::{
    env,
    io::{self, BufRead, BufReader, Read},
    path::Path,
    process::{Child, Command, Stdio},
};

use doulian_private_cluster::PrivateCluster;

use crate::support::{BUDGET, Folder, assert_note_is_kept, is_running, write_note};

const THIS_TEST: &str = "other_process::a_command_joins_the_cluster_of_a_running_server_and_leaves_it_running";
const DATA_DIR_VARIABLE: &str = "PRIVATE_CLUSTER_TEST_DATA_DIR";

#[tokio::test]
async fn a_command_joins_the_cluster_of_a_running_server_and_leaves_it_running() {
    if let Some(data_dir) = env::var_os(DATA_DIR_VARIABLE) {
        return hold_until_stdin_closes(Path::new(&data_dir)).await;
    }
    let folder = Folder::new();
    let server = folder.open().await;
    let postmaster = folder.postmaster();

    let mut command = OtherProcess::start(&folder.data, |_| ());
    write_note(&command.opened().unwrap()).await;
    command.close();

    assert!(is_running(postmaster));
    assert_note_is_kept(&server.url()).await;
}

async fn hold_until_stdin_closes(data_dir: &Path) {
    match PrivateCluster::open(data_dir, BUDGET).await {
        Ok(cluster) => {
            eprintln!("{}", cluster.url());
            io::stdin().read_to_end(&mut Vec::new()).unwrap();
            cluster.close().await.unwrap();
        }
        Err(error) => eprintln!("{}", format!("{error:#}").replace('\n', " ")),
    }
}

pub struct OtherProcess(Child);

impl OtherProcess {
    pub fn start(data_dir: &Path, adjust: impl FnOnce(&mut Command)) -> OtherProcess {
        // By this name, even a user who may not enter the build folder can run it.
        let mut command = Command::new("/proc/self/exe");
        command.args([THIS_TEST, "--exact", "--nocapture"]).env(DATA_DIR_VARIABLE, data_dir);
        adjust(command.stdin(Stdio::piped()).stdout(Stdio::piped()).stderr(Stdio::piped()));
        OtherProcess(command.spawn().unwrap())
    }

    /// The cluster's URL, or the reason why it did not open.
    pub fn opened(&mut self) -> Result<String, String> {
        let line = BufReader::new(self.0.stderr.as_mut().unwrap()).lines().next().unwrap().unwrap();
        if line.starts_with("postgres://") { Ok(line) } else { Err(line) }
    }

    pub fn close(mut self) {
        assert!(self.0.wait().unwrap().success());
    }

    /// Also reads its output to the end, which would never come if PostgreSQL had inherited the pipes.
    pub fn kill(mut self) {
        self.0.kill().unwrap();
        self.0.stdout.take().unwrap().read_to_end(&mut Vec::new()).unwrap();
        self.0.stderr.take().unwrap().read_to_end(&mut Vec::new()).unwrap();
    }
}

impl Drop for OtherProcess {
    fn drop(&mut self) {
        // Waiting closes its stdin, at which it closes the cluster.
        self.0.wait().unwrap();
    }
}
