//! Autolab: `EMAIL_VERSION_FILE`, all in one folder.

use super::Platform;

pub(super) const PLATFORM: Platform = Platform {
    description: "an Autolab download",
    patterns: &[
        r"(?<id>[^/@ ]+@[^/_ ]+)_(?<attempt>[0-9]+)_(?<file>.+)",
        // Autolab puts the address before the last two parts of `VERSION_FILE`, so it follows the
        // version if the file's name has an underscore.
        r"(?<attempt>[0-9]+)_(?<id>[^/@ ]+@[^/_ ]+)_(?<file>[^/_]+_.+)",
    ],
    ..Platform::DEFAULT
};
