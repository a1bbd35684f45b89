//! Runs against the machine's real PostgreSQL, each test in a data folder of its own.

mod creating;
mod other_process;
mod recovering;
mod sharing;
mod support;
