export interface Envelope {
  success: boolean;
  message: string;
  code: number;
  result: unknown;
}

/** A failed call. Its `message` is always fit to show to the user. */
export class ApiError extends Error {
  constructor(
    message: string,
    /** The HTTP status: 200 for a business refusal, 0 when no answer came. */
    readonly status: number,
    readonly code: number = status,
    /** The input at fault, if the server named one. */
    readonly field?: string,
    /** The refusal's `result`, for the few that say how to go on. */
    readonly result?: unknown,
  ) {
    super(message);
  }

  /** The caller's tenant is suspended, or outside its term. */
  get isTenantClosed(): boolean {
    return this.status === 403 && this.field === 'tenant';
  }

  /** Trying again may help, and a write may or may not have landed. */
  get isTransient(): boolean {
    return this.status === 0 || this.status > 500;
  }
}

export const wording = {
  title: '系统提示',
  unauthorized: '未授权，请重新登录',
  expiredTitle: '登录已过期',
  expired: '很抱歉，登录已过期，请重新登录',
  offline: '无法连接服务器，请检查网络后重试',
  unexpected: '操作失败，请重试',
  downloadStarted: '开始下载',
  downloadFailed: '文件下载失败',
  exportFailed: '导出出错，请重试',
} as const;

function httpWording(status: number, fromServer: string | undefined): string {
  switch (status) {
    case 401:
      return wording.unauthorized;
    case 403:
      return fromServer ? `拒绝访问：${fromServer}` : '拒绝访问';
    case 404:
      return '很抱歉，资源未找到！';
    case 500:
      return '服务器错误，请稍后重试';
    case 504:
      return '网络超时';
    // These may come from a proxy, which sends no envelope.
    case 413:
      return fromServer ?? '文件太大，服务器拒绝接收';
    case 502:
    case 503:
      return fromServer ?? '服务暂时不可用，请稍后重试';
    default:
      return fromServer ?? wording.unexpected;
  }
}

export function failure(status: number, envelope: Envelope | undefined): ApiError {
  const message = httpWording(status, envelope?.message || undefined);
  const result = envelope?.result;
  const field =
    result && typeof result === 'object' && 'field' in result && typeof result.field === 'string'
      ? result.field
      : undefined;
  return new ApiError(message, status, envelope?.code, field, result);
}

export function noAnswer(): ApiError {
  return new ApiError(wording.offline, 0);
}

/** Whether an answer says that the token is no good. JeecgBoot 2 says so with a 500. */
export function tokenRejection(status: number, envelope: Envelope | undefined) {
  if (status === 401) return 'unauthorized';
  if (status === 500 && envelope?.message.includes('Token失效')) return 'expired';
  return null;
}

export function messageOf(error: unknown): string {
  return error instanceof ApiError ? error.message : wording.unexpected;
}
