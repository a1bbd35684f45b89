//! The wording that the product ships. A tenant stores only what it rewords.

use kernel::Context;

use super::{Channel, Template};

pub static ASSIGNED: Template = Template {
    code: "assigned",
    channel: Channel::Bell,
    title: "${document}已分派给您",
    content: "${actor}把${document}分派给了您，请及时处理。",
    samples: &[("document", "工单 WO-0312"), ("actor", "王敏")],
};

pub static APPROVAL_REQUESTED: Template = Template {
    code: "approval_requested",
    channel: Channel::Bell,
    title: "${document}等待您审批",
    content: "${actor}提交了${document}，请审批。",
    samples: &[("document", "退货单 RT-0058"), ("actor", "王敏")],
};

pub static APPROVAL_DECIDED: Template = Template {
    code: "approval_decided",
    channel: Channel::Bell,
    title: "${document}${outcome}",
    content: "您提交的${document}${outcome}。审批人：${actor}。",
    samples: &[("document", "退货单 RT-0058"), ("outcome", "已通过"), ("actor", "李强")],
};

pub(in crate::messaging) static AWAITING: Template = Template {
    code: "awaiting",
    channel: Channel::Bell,
    title: "${document}等待您${step}",
    content: "${actor}办理了${document}，下一步请您${step}。",
    samples: &[("document", "发货单 FH202603020001"), ("step", "收货"), ("actor", "王敏")],
};

pub static WARNING: Template = Template {
    code: "warning",
    channel: Channel::Bell,
    title: "预警：${document}",
    content: "${document}需要关注：${reason}。",
    samples: &[("document", "工单 WO-0312"), ("reason", "30 分钟后超过响应时限")],
};

/// The one variable that is a secret.
pub(in crate::messaging) const CODE: &str = "code";

pub(in crate::messaging) static CODE_BY_SMS: Template = Template {
    code: "code_sms",
    channel: Channel::Sms,
    title: "${purpose}验证码",
    content: "您的${purpose}验证码是 ${code}，${minutes} 分钟内有效。请勿告诉他人。",
    samples: &[("purpose", "登录"), (CODE, "123456"), ("minutes", "10")],
};

pub(super) static CODE_BY_MAIL: Template = Template { code: "code_mail", channel: Channel::Mail, ..CODE_BY_SMS };

/// Every template in code, so that 消息模板 can list them and check a tenant's rewording.
pub struct BuiltInTemplates(Vec<&'static Template>);

impl BuiltInTemplates {
    /// Those of this area, and `others`.
    pub fn with(others: impl IntoIterator<Item = &'static Template>) -> Self {
        let own = [&ASSIGNED, &APPROVAL_REQUESTED, &APPROVAL_DECIDED, &AWAITING, &WARNING, &CODE_BY_SMS, &CODE_BY_MAIL];
        Self(own.into_iter().chain(crate::account::TEMPLATES).chain(others).collect())
    }

    pub(super) fn all(context: &Context) -> &[&'static Template] {
        &context.app.service::<Self>().0
    }

    pub(super) fn find(context: &Context, code: &str) -> Option<&'static Template> {
        Self::all(context).iter().copied().find(|template| template.code.eq_ignore_ascii_case(code))
    }
}
