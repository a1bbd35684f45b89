//! Local servers that take the place of a mail server and of Aliyun.

mod aliyun;
mod smtp;

pub use self::aliyun::Aliyun;
pub use self::smtp::MailServer;
