/// What a file field takes.
#[derive(Clone, Copy, Debug)]
pub struct FileRule {
    pub(crate) images_only: bool,
    pub(crate) most: usize,
    pub(crate) megabytes: u64,
    pub(crate) public: bool,
}

impl FileRule {
    /// Images, video, documents, text and archives.
    pub const ANY: Self = Self { images_only: false, most: 9, megabytes: 10, public: false };
    pub const IMAGES: Self = Self { images_only: true, ..Self::ANY };

    pub const fn at_most(self, most: usize) -> Self {
        Self { most, ..self }
    }

    /// For each file.
    pub const fn megabytes(self, megabytes: u64) -> Self {
        Self { megabytes, ..self }
    }

    /// Once attached, anyone who knows a file's path can fetch it, for good.
    pub const fn public(self) -> Self {
        Self { public: true, ..self }
    }

    pub const fn max_bytes(self) -> u64 {
        self.megabytes << 20
    }
}
