use resource::Area;

pub(crate) fn area() -> Area {
    Area::default()
}
