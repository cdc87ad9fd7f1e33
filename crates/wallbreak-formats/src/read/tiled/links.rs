//! The files that a Tiled map draws on: tile sets, templates, and the project that defines its classes.

use std::collections::{BTreeMap, BTreeSet};
use std::path::Path;

use super::document::{Document, ID_BITS, Object, Template, TileSet};
use super::properties::{Classes, Properties};
use super::roles::Role;
use super::{json, xml};
use crate::error::{ReadError, quote};
use crate::options::ReadOptions;
use crate::read::companions::{Companions, last_part};
use crate::read::memory::push;
use crate::text::{Text, with_xml};

#[derive(Default)]
pub(super) struct Links {
    /// By the name that objects give them, with global ids for their tiles.
    templates: BTreeMap<String, Object>,
    pub classes: Classes,
    /// What could not be read, where the options can do without it.
    pub notes: Vec<String>,
    /// A class that no project was found to define.
    pub undefined_class: Option<String>,
}

pub(super) fn is_xml(text: Text) -> bool {
    text.0.trim_start().starts_with('<')
}

impl Links {
    /// Fills in the map's tile sets, and reads the templates of the layers that are used. Where the options
    /// need properties or shapes, any of these files may hold a wall, so one that is missing is an error.
    pub fn follow(
        document: &mut Document,
        roles: &[Role],
        options: &ReadOptions,
        companions: &mut Companions,
    ) -> Result<Self, ReadError> {
        let mut links = Self::default();
        let by_property = options.wall_property.is_some()
            || options.cost_property.is_some()
            || options.meaning_property.is_some();
        let need = by_property || options.collision_shapes;
        let layers = document.layers.iter().zip(roles).filter(|(_, role)| **role != Role::Unused);
        let names: BTreeSet<_> = layers
            .flat_map(|(layer, _)| layer.objects())
            .filter_map(|object| object.template.as_ref())
            .collect();
        for name in names {
            let parse = |text: Text| {
                if is_xml(text) {
                    with_xml(text, "Tiled", "template", xml::template)
                } else {
                    json::template(text)
                }
            };
            match companions.read("template", name, |input| input.read_text(parse)) {
                Ok(template) => {
                    links.templates.insert(name.clone(), adopt(template, name, &mut document.tile_sets)?);
                }
                Err(error) if need || roles.contains(&Role::Walls) => return Err(error),
                Err(error) => links.notes.push(format!("objects are read without {error}")),
            }
        }
        for set in &mut document.tile_sets {
            let Some(source) = &set.source else { continue };
            let parse = |text: Text| {
                if is_xml(text) {
                    with_xml(text, "Tiled", "tileset", xml::tile_set)
                } else {
                    json::tile_set_file(text)
                }
            };
            match companions.read("tile set", source, |input| input.read_text(parse)) {
                Ok(found) => *set = TileSet { first_id: set.first_id, ..found },
                Err(error) if need => return Err(error),
                Err(_) => {}
            }
        }
        links.find_classes(document, by_property, companions).map(|()| links)
    }

    /// A map does not name its project, so the nearest is taken.
    fn find_classes(
        &mut self,
        document: &Document,
        need: bool,
        companions: &mut Companions,
    ) -> Result<(), ReadError> {
        let class = self.owners(document).map(|owner| &owner.class).find(|class| !class.is_empty());
        let nested = || self.owners(document).find_map(|owner| owner.nested.values().next());
        let Some(class) = class.or_else(nested).cloned() else { return Ok(()) };
        let projects = companions.nearest("tiled-project");
        let Some(name) = projects.first() else {
            self.undefined_class = Some(class);
            return Ok(());
        };
        match classes_of(name, companions) {
            Err(error) if need => return Err(error),
            classes => self.classes = classes.unwrap_or_default(),
        }
        if need && projects.len() > 1 {
            self.notes
                .push(format!("there are several projects, and classes are taken from {}", quote(name)));
        }
        Ok(())
    }

    pub fn template(&self, object: &Object) -> Option<&Object> {
        self.templates.get(object.template.as_ref()?)
    }

    /// Everything in a map that can have properties.
    pub fn owners<'a>(&'a self, document: &'a Document) -> impl Iterator<Item = &'a Properties> {
        let shapes = document.tiles().flat_map(|(_, tile)| &tile.shapes);
        let objects = document
            .layers
            .iter()
            .flat_map(|layer| layer.objects())
            .chain(self.templates.values())
            .chain(shapes);
        (document.tiles().map(|(_, tile)| &tile.properties))
            .chain(document.tile_sets.iter().map(|set| &set.properties))
            .chain(document.layers.iter().map(|layer| &layer.properties))
            .chain(objects.map(|object| &object.properties))
    }
}

fn classes_of(project: &str, companions: &mut Companions) -> Result<Classes, ReadError> {
    let (mut classes, object_types) =
        companions.read("project", project, |input| input.read_text(json::project))?;
    if let Some(name) = object_types {
        let parse = |text: Text| match is_xml(text) {
            true => with_xml(text, "Tiled", "objecttypes", xml::object_types),
            false => json::object_types(text),
        };
        classes.0.extend(
            companions.read("object types", &beside(project, &name), |input| input.read_text(parse))?.0,
        );
    }
    Ok(classes)
}

/// The name, as the map would give it, of a file that another names.
fn beside(other: &str, name: &str) -> String {
    let folder = &other[..other.len() - last_part(other).len()];
    Path::new(folder).join(name).to_string_lossy().into()
}

/// A template's object, with the id of its tile as the map counts them. A set that the map lacks is added.
fn adopt(template: Template, name: &str, sets: &mut Vec<TileSet>) -> Result<Object, ReadError> {
    // Added sets take their ids from the upper half, which no map reaches.
    const FIRST_SPARE_ID: u32 = 1 << 27;
    const IDS_A_SET: u32 = 1 << 18;
    let Template { mut object, tile_set } = template;
    let Some((id, TileSet { first_id, source: Some(source), .. })) = object.tile.zip(tile_set) else {
        return Ok(object);
    };
    let listed = sets.iter().find(|set| set.source.as_deref().map(last_part) == Some(last_part(&source)));
    let first = match listed {
        Some(set) => set.first_id,
        None => {
            let first_id = FIRST_SPARE_ID + IDS_A_SET.wrapping_mul(sets.len() as u32) % FIRST_SPARE_ID;
            push(sets, TileSet { first_id, source: Some(beside(name, &source)), ..TileSet::default() })?;
            first_id
        }
    };
    object.tile = Some(id & !ID_BITS | (id & ID_BITS).wrapping_sub(first_id).wrapping_add(first) & ID_BITS);
    Ok(object)
}
