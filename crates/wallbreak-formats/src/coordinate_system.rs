//! What a file says of its coordinate system. It is kept to be written again, and never used to reproject.

use crate::error::{ReadError, quote};

#[derive(Clone, Debug, Default, PartialEq)]
pub(crate) struct CoordinateSystem {
    /// Whether the coordinates are angles, where that is known.
    pub degrees: Option<bool>,
    pub epsg: Option<u16>,
    pub wkt: Option<String>,
    /// The text of a `.prj` file that is not well-known text.
    pub prj: Option<String>,
    pub geo_keys: Option<GeoKeys>,
}

/// GeoTIFF's key directory, with the numbers and the text that it points into.
#[derive(Clone, Debug, PartialEq)]
pub(crate) struct GeoKeys {
    pub directory: Vec<u16>,
    pub numbers: Vec<f64>,
    pub text: String,
}

impl GeoKeys {
    pub const MODEL_TYPE: u16 = 1024;
    pub const PROJECTED: u16 = 1;
    pub const GEOGRAPHIC: u16 = 2;
    pub const USER_DEFINED: u16 = 32767;
    pub const GEOGRAPHIC_CODE: u16 = 2048;
    pub const PROJECTED_CODE: u16 = 3072;
    /// In a citation, what GDAL and ArcGIS put before the text of a `.prj` file.
    pub const BEFORE_WKT: &str = "ESRI PE String = ";

    /// TIFF allows only ASCII, and keys point into the text, so each other byte becomes a question mark.
    pub fn new(directory: Vec<u16>, numbers: Vec<f64>, text: &[u8]) -> Self {
        let text = text.iter().map(|&byte| if matches!(byte, 1..128) { byte.into() } else { '?' }).collect();
        Self { directory, numbers, text }
    }

    /// A model type, and one more key.
    fn of_model(model: u16, key: [u16; 4], text: &str) -> Self {
        Self::new([[1, 1, 0, 2], [Self::MODEL_TYPE, 0, 1, model], key].concat(), Vec::new(), text.as_bytes())
    }
}

/// A datum that ArcInfo's old form is translated for.
struct Datum {
    names: &'static [&'static str],
    /// Its EPSG code in degrees.
    geographic: u16,
    /// For the north and the south, the code of UTM zone 0 and the last zone that follows from it.
    zones: [(u16, u16); 2],
}

const DATUMS: [Datum; 4] = [
    Datum { names: &["WGS84", "WGE"], geographic: 4326, zones: [(32600, 60), (32700, 60)] },
    Datum { names: &["WGS72"], geographic: 4322, zones: [(32200, 60), (32300, 60)] },
    Datum { names: &["NAD83"], geographic: 4269, zones: [(26900, 23), (0, 0)] },
    Datum { names: &["NAD27"], geographic: 4267, zones: [(26700, 22), (0, 0)] },
];

impl CoordinateSystem {
    /// No real definition comes near this length, and GeoTIFF has no room for more.
    pub const LONGEST_TEXT: usize = 65_000;

    /// From the text of a `.prj` file: well-known text, or ArcInfo's old lines of keys and values.
    pub fn from_prj(text: &str) -> Self {
        let text = text.trim();
        if text.is_empty() || text.len() > Self::LONGEST_TEXT {
            return Self::default();
        }
        let upper = text.to_ascii_uppercase();
        match degrees_in_wkt(&upper) {
            Some(degrees) => Self::from_wkt(text, degrees),
            None => Self { prj: Some(text.into()), ..Self::from_arc_info(&upper) },
        }
    }

    /// In a GeoTIFF it becomes a citation, in the form that GDAL and ArcGIS read.
    fn from_wkt(wkt: &str, degrees: bool) -> Self {
        const CITATION: [u16; 2] = [3073, 34737];
        let citation = format!("{}{wkt}|", GeoKeys::BEFORE_WKT);
        let key = [CITATION[0], CITATION[1], citation.len() as u16, 0];
        let geo_keys = Some(GeoKeys::of_model(GeoKeys::USER_DEFINED, key, &citation));
        Self { degrees: Some(degrees), wkt: Some(wkt.into()), geo_keys, ..Self::default() }
    }

    /// It gets a code only where every line agrees with one: a shift or another unit makes another system.
    fn from_arc_info(text: &str) -> Self {
        let value = |key| {
            let mut lines = text.split(['\n', '\r']).map(str::split_whitespace);
            lines.find_map(|mut words| (words.next()? == key).then(|| words.next())?)
        };
        let degrees = value("PROJECTION").map(|name| name == "GEOGRAPHIC");
        let code = || {
            let name = value("DATUM")?;
            let Datum { geographic, zones, .. } = DATUMS.iter().find(|datum| datum.names.contains(&name))?;
            let shift = |key| value(key).map_or(Some(0.0), |shift| shift.parse::<f64>().ok());
            match (value("PROJECTION")?, value("UNITS")?, shift("XSHIFT")?, shift("YSHIFT")?) {
                ("GEOGRAPHIC", "DD", 0.0, 0.0) => Some(*geographic),
                ("UTM", "METERS", 0.0, north @ (0.0 | 1e7)) => {
                    let (first, last) = zones[usize::from(north > 0.0)];
                    value("ZONE")?
                        .parse()
                        .ok()
                        .filter(|zone| (1..=last).contains(zone))
                        .map(|zone| first + zone)
                }
                _ => None,
            }
        };
        code()
            .map_or(Self { degrees, ..Self::default() }, |code| Self::from_code(code, degrees == Some(true)))
    }

    /// From an EPSG code, of a system whose coordinates are angles or not.
    pub fn from_code(code: u16, degrees: bool) -> Self {
        let (model, key) = match degrees {
            true => (GeoKeys::GEOGRAPHIC, GeoKeys::GEOGRAPHIC_CODE),
            false => (GeoKeys::PROJECTED, GeoKeys::PROJECTED_CODE),
        };
        let geo_keys = Some(GeoKeys::of_model(model, [key, 0, 1, code], ""));
        Self { degrees: Some(degrees), epsg: Some(code), geo_keys, ..Self::default() }
    }

    /// From a name such as `EPSG:32633` or GeoJSON's, which leaves open whether it is of angles; or from well-known text.
    pub fn from_name(name: &str) -> Option<Self> {
        let upper = name.trim().to_ascii_uppercase();
        if upper.ends_with("CRS84") {
            return Some(Self::from_code(4326, true));
        } else if let Some(degrees) = degrees_in_wkt(&upper).filter(|_| name.len() <= Self::LONGEST_TEXT) {
            return Some(Self::from_wkt(name.trim(), degrees));
        }
        let code = upper
            .rsplit([':', '/', '='])
            .next()?
            .parse()
            .ok()
            .filter(|_| upper.contains("EPSG") || upper.starts_with("SRID"))?;
        Some(Self { epsg: Some(code), degrees: (code == 4326).then_some(true), ..Self::default() })
    }

    /// Its EPSG code, which well-known text may give in its last part.
    pub fn code(&self) -> Option<u16> {
        self.epsg.or_else(|| {
            let (_, last) = self.wkt.as_ref()?.rsplit_once("[\"EPSG\",")?;
            last.strip_suffix("]]")?.trim_matches(['"', ' ']).parse().ok()
        })
    }

    /// The longitude along which a projection is upright, where that is known.
    fn central_meridian(&self) -> Option<f64> {
        let zone = |code| match code {
            25828..=25838 | 26701..=26722 | 26901..=26923 | 32601..=32660 | 32701..=32760 => Some(code % 100),
            _ => None,
        };
        self.code().and_then(zone).map(|zone| f64::from(zone) * 6.0 - 183.0).or_else(|| {
            let text = self.wkt.as_ref()?.to_ascii_lowercase();
            text.split_once("\"central_meridian\",")?.1.split([']', ',']).next()?.trim().parse().ok()
        })
    }

    /// What a message calls it.
    fn name(&self) -> String {
        match (self.code(), self.wkt.as_ref().and_then(|wkt| wkt.split('"').nth(1)), self.degrees) {
            (Some(code), ..) => format!("EPSG:{code}"),
            (_, Some(name), _) => quote(name),
            (.., Some(true)) => "one in degrees".into(),
            _ => "a projected one".into(),
        }
    }

    /// Refuses another file's system if it is known to differ from this, the map's. One system has many spellings, so
    /// without two codes this goes by their units and their meridians.
    pub fn check_same(&self, other: &Self) -> Result<(), ReadError> {
        fn differ<T: PartialEq>(one: Option<T>, other: Option<T>) -> Option<bool> {
            Some(one? != other?)
        }
        let differs = differ(self.code(), other.code()).unwrap_or_else(|| {
            [differ(self.degrees, other.degrees), differ(self.central_meridian(), other.central_meridian())]
                .contains(&Some(true))
        });
        if !differs {
            return Ok(());
        }
        Err(ReadError::new(format!(
            "its coordinate system is {}, but the map's is {}; nothing is reprojected, so do that first, as with -t_srs in ogr2ogr or gdalwarp",
            other.name(),
            self.name()
        )))
    }

    /// Whether the file defines a system at all.
    pub fn is_stated(&self) -> bool {
        self.wkt.is_some() || self.prj.is_some() || self.geo_keys.is_some() && self.degrees.is_some()
    }
}

/// Whether well-known text, in upper case, is of angles. It is `None` for any other text.
fn degrees_in_wkt(text: &str) -> Option<bool> {
    let is_whole = text.ends_with(']') && text.matches('[').count() == text.matches(']').count();
    // A compound or bound system names the one for x and y first.
    let mut keywords = text.split('[').filter_map(|before| before.rsplit(',').next());
    let degrees = keywords.find_map(|keyword| match keyword.trim() {
        "GEOGCS" | "GEOGCRS" | "GEOGRAPHICCRS" | "GEODCRS" | "GEODETICCRS" => Some(true),
        "PROJCS" | "PROJCRS" | "PROJECTEDCRS" | "DERIVEDPROJCRS" | "LOCAL_CS" | "ENGCRS"
        | "ENGINEERINGCRS" => Some(false),
        _ => None,
    });
    degrees.filter(|_| is_whole)
}
