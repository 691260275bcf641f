//! Which server a stream came from: INFO says so, and the fields of a reply give it away.

use pelscope_redis::Release;

use super::reply::ReplyValue;
use crate::base::catalogue::Catalogue;

#[derive(Default)]
pub struct Clues {
    redis_version: Option<String>,
    valkey_version: Option<String>,
    /// The oldest release with every field that was seen, and the field that needs it.
    oldest: Option<(Release, &'static str)>,
}

impl Clues {
    pub fn see_info_line(&mut self, line: &str) {
        let version = |name| {
            let rest = line.split_once(name)?.1;
            let version = rest.split(|c: char| c != '.' && !c.is_ascii_digit()).next()?;
            minor_version(version).map(|_| version.to_owned())
        };
        self.redis_version = version("redis_version:").or(self.redis_version.take());
        self.valkey_version = version("valkey_version:").or(self.valkey_version.take());
    }

    pub fn see_stream(&mut self, reply: &ReplyValue) {
        self.look_for(reply, "idmp-duration", Release::Redis86);
    }

    pub fn see_group(&mut self, reply: &ReplyValue) {
        self.look_for(reply, "nacked-count", Release::Redis88);
    }

    pub fn see_consumers(&mut self, rows: &[ReplyValue]) {
        if let Some(row) = rows.first() {
            self.look_for(row, "active-time", Release::Redis72);
            self.look_for(row, "inactive", Release::Redis72);
        }
    }

    pub fn see_released_entry(&mut self) {
        self.oldest = Some((Release::Redis88, "XNACK"));
    }

    fn look_for(&mut self, reply: &ReplyValue, field: &'static str, release: Release) {
        let is_newer = self.oldest.is_none_or(|(oldest, _)| (oldest as u8) < release as u8);
        if is_newer && reply.get(field).is_some() {
            self.oldest = Some((release, field));
        }
    }

    /// The release to answer as, and a sentence on why. In doubt it is the older one, so that what
    /// works here works on the real server too.
    pub fn choose(&self, catalogue: &Catalogue) -> (Release, String) {
        let (release, key, clue) = match (&self.valkey_version, &self.redis_version, self.oldest) {
            (Some(version), ..) => (Release::Valkey91, "info", format!("Valkey {version}")),
            (_, Some(version), _) => {
                let is_no_newer = |release: &Release| {
                    release.product() == "redis"
                        && minor_version(release.version()) <= minor_version(version)
                };
                let release = Release::ALL.into_iter().rfind(is_no_newer);
                (release.unwrap_or(Release::Redis70), "info", format!("Redis {version}"))
            }
            (.., Some((release, field))) => (release, "shape", field.into()),
            _ => (Release::Redis70, "oldest", String::new()),
        };
        let key = format!("loaded.server-{key}");
        (release, catalogue.say(&key, &[("server", &release.title()), ("clue", &clue)]))
    }
}

fn minor_version(version: &str) -> Option<(u32, u32)> {
    let mut parts = version.split('.');
    Some((parts.next()?.parse().ok()?, parts.next()?.parse().ok()?))
}
