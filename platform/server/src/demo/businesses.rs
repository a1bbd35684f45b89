//! Who the demo's tenants are. All names, addresses and numbers are made up.

pub(super) struct Business {
    pub(super) code: &'static str,
    pub(super) name: &'static str,
    pub(super) color: &'static str,
    /// Code, name, drink categories and price in fen.
    pub(super) models: &'static [(&'static str, &'static str, &'static str, i64)],
    /// Code, name, price and cost in fen.
    pub(super) parts: &'static [(&'static str, &'static str, i64, i64)],
    pub(super) dealers: &'static [Dealer],
    /// What its shops are called, before the name of their street.
    pub(super) brands: &'static [&'static str],
    pub(super) machines: usize,
}

pub(super) struct Dealer {
    pub(super) code: &'static str,
    pub(super) name: &'static str,
    pub(super) area: &'static str,
    pub(super) provinces: &'static [&'static str],
    /// Where its shops are.
    pub(super) districts: &'static [&'static str],
}

pub(super) const BUSINESSES: [Business; 2] = [
    Business {
        code: "douxiang",
        name: "豆香坊",
        color: "#389E0D",
        models: &[
            ("DJ20", "商用豆浆机 20 升", "soybean,original", 1_280_000),
            ("DJ35", "商用豆浆机 35 升", "soybean,original,flower", 1_880_000),
            ("DH10", "豆花一体机", "soybean,flower", 2_360_000),
        ],
        parts: &[
            ("MT-750", "研磨电机", 68_000, 41_000),
            ("HT-3K", "加热盘", 22_000, 12_500),
            ("SL-80", "密封圈", 1_500, 420),
        ],
        dealers: &[
            Dealer {
                code: "D001",
                name: "杭州晨光餐饮设备",
                area: "华东",
                provinces: &["上海市", "江苏省", "浙江省"],
                districts: &["浙江省杭州市西湖区", "浙江省宁波市鄞州区", "江苏省苏州市姑苏区", "上海市徐汇区"],
            },
            Dealer {
                code: "D002",
                name: "广州穗丰商贸",
                area: "华南",
                provinces: &["广东省", "福建省"],
                districts: &["广东省广州市天河区", "广东省深圳市南山区", "福建省厦门市思明区"],
            },
            Dealer {
                code: "D003",
                name: "天津津味厨具",
                area: "华北",
                provinces: &["北京市", "天津市", "河北省"],
                districts: &["天津市南开区", "北京市海淀区"],
            },
        ],
        brands: &["早安豆坊", "老街豆浆", "禾记早点", "一碗香", "四季粥铺"],
        machines: 240,
    },
    Business {
        code: "chenka",
        name: "晨咖",
        color: "#AD4E00",
        models: &[("KF1", "全自动咖啡机", "coffee", 2_680_000), ("KF2", "冷热双饮自助机", "coffee,cold", 4_580_000)],
        parts: &[("BR-16", "萃取器", 96_000, 58_000), ("PM-15", "水泵", 31_000, 17_800)],
        dealers: &[
            Dealer {
                code: "D001",
                name: "成都蓉咖商贸",
                area: "西南",
                provinces: &["四川省", "重庆市"],
                districts: &["四川省成都市武侯区", "四川省成都市锦江区", "重庆市渝中区"],
            },
            Dealer {
                code: "D002",
                name: "武汉江城饮品设备",
                area: "华中",
                provinces: &["湖北省", "湖南省"],
                districts: &["湖北省武汉市洪山区", "湖南省长沙市岳麓区"],
            },
        ],
        brands: &["拾光咖啡", "转角书房", "云顶便利"],
        machines: 90,
    },
];
