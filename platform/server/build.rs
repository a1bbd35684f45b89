fn main() {
    // Only release builds embed the web bundle, and so only they must be rebuilt when it changes.
    let embeds = std::env::var("PROFILE").is_ok_and(|profile| profile == "release");
    println!("cargo::rerun-if-changed={}", if embeds { "../../web/dist" } else { "build.rs" });
}
