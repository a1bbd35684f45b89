mod allowed_hosts;
