//! The sheet's columns. A stored row reads them back from the records that it names, so an export can be sent again.

use resource::{Dictionary, Entry, Field};

use crate::{check_iccid, check_imei};

pub(super) static EFFECT: Dictionary = Dictionary {
    code: "opening_effect",
    entries: &[
        Entry::new("dealer", "新建经销商"),
        Entry::new("terminal", "新建终端"),
        Entry::new("machine", "新建机器"),
        Entry::new("adopted", "从库存转入"),
    ],
};

/// A column of the sheet, which is read back from `$table`.
macro_rules! kept_in {
    ($table:literal, $column:literal, $field:expr) => {
        $field.computed(concat!("SELECT ", $column, " FROM ", $table, " WHERE id = t.", $table, "_id")).importable(true)
    };
}

pub(super) fn all() -> Vec<Field> {
    let rest = [
        Field::date("key_parts_end_on", "关键件保修截止")
            .computed("SELECT key_parts_end_on FROM sale WHERE id = t.sale_id")
            .unlisted(),
        Field::choices("effects", "导入结果", &EFFECT).read_only().filter(),
        Field::long_text("remark", "备注").fixed().unlisted(),
    ];
    let internal = [
        Field::id("dealer_id", "经销商 ID"),
        Field::id("terminal_id", "终端 ID"),
        Field::id("machine_id", "机器 ID"),
        Field::id("sale_id", "销售单 ID"),
        Field::id("move_id", "流转 ID"),
        Field::codes("filled", "补填的字段"),
    ];
    let internal = internal.map(|field| field.read_only().api_only());
    dealer().into_iter().chain(shop()).chain(machine()).chain(sale()).chain(rest).chain(internal).collect()
}

fn dealer() -> [Field; 2] {
    [
        kept_in!("dealer", "name", Field::text("dealer_name", "经销商"))
            .searchable()
            .help("名称。不填则由总部直供")
            .aliases(&["经销商名称", "代理商", "代理商名称", "所属经销商"]),
        kept_in!("dealer", "code", Field::code("dealer_code", "经销商编码"))
            .max_length(32)
            .unlisted()
            .help("不填则按名称查找，新经销商自动编码")
            .aliases(&["经销商编号", "经销商代码", "代理商编码"]),
    ]
}

fn shop() -> [Field; 5] {
    let [phone, contact] = network::opening::contact_fields();
    let details = [
        kept_in!("terminal", "phone", phone).help("新终端必填。电话和地址都相同即为同一家终端"),
        kept_in!("terminal", "address", Field::text("address", "地址"))
            .help("新终端必填。以省市区开头时，可以不填所在地区")
            .aliases(&["详细地址", "门店地址", "终端地址", "安装地址"]),
        kept_in!("terminal", "district_code", Field::district("district_code", "所在地区")).aliases(&[
            "地区",
            "省市区",
            "区县",
            "行政区划",
        ]),
        kept_in!("terminal", "contact", contact),
    ];
    let [phone, address, district, contact] = details.map(|field| field.detail_of(&["terminalName"]).unlisted());
    let name = kept_in!("terminal", "name", Field::text("terminal_name", "终端"))
        .searchable()
        .help("门店名称。不填则机器在经销商的库存里；经销商也不填则在默认仓库")
        .aliases(&["终端名称", "门店", "门店名称", "店名", "店铺名称", "客户名称"]);
    [name, phone, address, district, contact]
}

fn machine() -> [Field; 5] {
    let model = Field::link_by_code("model_id", "机型", "product/machine").named("modelCode");
    let details = [
        // Models that are no longer made are still at work in shops.
        kept_in!("machine", "model_id", model).selectable_where("TRUE", "").help("新机器必填").aliases(&[
            "机型编码",
            "型号",
            "机器型号",
            "产品型号",
        ]),
        kept_in!("machine", "imei", Field::code("imei", "IMEI"))
            .once_a_sheet()
            .check(check_imei)
            .unlisted()
            .help("15 位数字")
            .aliases(&["IMEI号", "IMEI码"]),
        kept_in!("machine", "iccid", Field::code("iccid", "ICCID"))
            .once_a_sheet()
            .check(check_iccid)
            .unlisted()
            .aliases(&["卡号", "物联网卡号"]),
        kept_in!("machine", "built_on", Field::date("built_on", "出厂日期"))
            .unlisted()
            .aliases(&["生产日期", "出厂时间"]),
    ];
    let [model, imei, iccid, built_on] = details.map(|field| field.detail_of(&["sn"]));
    let sn = kept_in!("machine", "sn", Field::code("sn", "机器编号"))
        .once_a_sheet()
        .searchable()
        .refers_to("machine")
        .help("一台机器一行。不填则只导入这一行的经销商和终端")
        .aliases(&["序列号", "机器序列号", "设备编号", "机身编号", "S/N"]);
    [sn, model, imei, iccid, built_on]
}

fn sale() -> [Field; 3] {
    [
        kept_in!("sale", "sold_on", Field::date("sold_on", "销售日期")).help("保修从这一天算起").aliases(&[
            "购机日期",
            "购买日期",
            "装机日期",
            "安装日期",
        ]),
        kept_in!("sale", "price_fen", Field::money("price_fen", "成交价")).unlisted().aliases(&[
            "售价",
            "价格",
            "销售价格",
            "成交金额",
        ]),
        kept_in!("sale", "warranty_ends_on", Field::date("warranty_ends_on", "保修截止"))
            .help("不填则按销售日期和机型计算；两个日期都不填，视为已过保")
            .aliases(&["保修截止日期", "保修到期", "保修到期日", "质保到期"]),
    ]
    .map(|field| field.detail_of(&["terminalName", "sn"]))
}
