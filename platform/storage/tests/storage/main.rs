//! Runs the real SDK against the local S3, and against a stub for the failures that it cannot be made to show.
//! Every client has explicit credentials and a loopback endpoint, so the SDK looks for nothing else.

mod failures;
mod local;
mod objects;
mod support;
