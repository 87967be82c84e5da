//! A map by digest, split into shards so that a change rewrites only a small part. Each shard is one object.

use serde::de::DeserializeOwned;
use serde::{Deserialize, Serialize};

use super::fault::Checked;
use super::objects::{ObjectKind, ObjectRef, Objects, Sealed};

/// A hash or a number. It is stored in eight bytes, since a hash does not shrink as a varint.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize)]
pub(super) struct RowKey(#[serde(with = "postcard::fixint::le")] pub u64);

/// One shard's content, in the order of its keys.
pub(super) type Rows<V> = Vec<(RowKey, V)>;

/// Each shard's object; none for an empty one.
pub(super) type ShardRefs = Vec<Option<ObjectRef>>;

pub(super) struct Table<V> {
    kind: ObjectKind,
    shards: Vec<Shard<V>>,
}

struct Shard<V> {
    stored: Option<ObjectRef>,
    /// None until it is needed.
    rows: Option<Rows<V>>,
    has_changed: bool,
}

impl<V: DeserializeOwned> Shard<V> {
    fn rows(&mut self, objects: &Objects) -> Checked<&mut Rows<V>> {
        if let (None, Some(stored)) = (&self.rows, self.stored) {
            self.rows = Some(objects.get(stored)?.decoded()?);
        }
        Ok(self.rows.get_or_insert_default())
    }
}

impl<V: Serialize + DeserializeOwned + PartialEq> Table<V> {
    pub fn new(kind: ObjectKind, shards: &ShardRefs) -> Self {
        let unread = |&stored| Shard { stored, rows: None, has_changed: false };
        Self { kind, shards: shards.iter().map(unread).collect() }
    }

    fn shard_of(&mut self, key: RowKey) -> &mut Shard<V> {
        let place = key.0 % self.shards.len() as u64;
        &mut self.shards[place as usize]
    }

    pub fn get(&mut self, objects: &Objects, key: RowKey) -> Checked<Option<&V>> {
        let rows = self.shard_of(key).rows(objects)?;
        Ok(rows.binary_search_by_key(&key, |row| row.0).ok().map(|place| &rows[place].1))
    }

    /// Puts `value` under `key`, or with none removes what is there.
    pub fn set(&mut self, objects: &Objects, key: RowKey, value: Option<V>) -> Checked<()> {
        let shard = self.shard_of(key);
        let rows = shard.rows(objects)?;
        match (rows.binary_search_by_key(&key, |row| row.0), value) {
            (Ok(place), Some(value)) if rows[place].1 != value => rows[place].1 = value,
            (Ok(place), None) => drop(rows.remove(place)),
            (Err(place), Some(value)) => rows.insert(place, (key, value)),
            (Ok(_), Some(_)) | (Err(_), None) => return Ok(()),
        }
        shard.has_changed = true;
        Ok(())
    }

    /// Every row, in no useful order.
    pub fn all(&mut self, objects: &Objects) -> Checked<impl Iterator<Item = &(RowKey, V)> + use<'_, V>> {
        for shard in &mut self.shards {
            shard.rows(objects)?;
        }
        Ok(self.shards.iter().flat_map(|shard| shard.rows.iter().flatten()))
    }

    /// The same rows, for a caller that changes the table as it goes.
    pub fn copy(&mut self, objects: &Objects) -> Checked<Rows<V>>
    where
        V: Clone,
    {
        Ok(self.all(objects)?.cloned().collect())
    }

    /// Removes the rows that are unwanted.
    pub fn remove_where(&mut self, objects: &Objects, is_unwanted: impl Fn(&V) -> bool) -> Checked<()> {
        for shard in &mut self.shards {
            let removed = shard.rows(objects)?.extract_if(.., |(_, value)| is_unwanted(value)).count();
            shard.has_changed |= removed > 0;
        }
        Ok(())
    }

    /// Writes the shards that have changed, and tells where all of them now are.
    pub fn save(&mut self, objects: &mut Objects) -> ShardRefs {
        for shard in self.shards.iter_mut().filter(|shard| shard.has_changed) {
            objects.delete(shard.stored);
            let rows = shard.rows.as_ref().filter(|rows| !rows.is_empty());
            shard.stored = rows.map(|rows| objects.put(Sealed::of(self.kind, rows)));
            shard.has_changed = false;
        }
        self.shards.iter().map(|shard| shard.stored).collect()
    }
}
