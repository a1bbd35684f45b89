import { randomBytes } from 'node:crypto';
import type { Paged, Row, Values } from '../../src/api/rows';
import type { LoginOut } from '../../src/api/types';

export const ORIGIN = process.env.E2E_ORIGIN ?? '';
export const SUPER_ADMIN_PASSWORD = process.env.E2E_ADMIN_PASSWORD ?? '';
export const PASSWORD = 'soy-milk-at-dawn';

/** A signed-in user of the HTTP API: for arranging what a test is not about. */
export class Api {
  private constructor(
    readonly tenantId: number,
    readonly code: string,
    readonly token = '',
    readonly userId = '',
  ) {}

  static superAdmin(): Promise<Api> {
    return new Api(0, '').signIn('admin', SUPER_ADMIN_PASSWORD);
  }

  /** Provisions a tenant, and gives its admin, `boss`. */
  static async newTenant(settings: Values = {}): Promise<Api> {
    const code = `t${randomBytes(4).toString('hex')}`;
    const tenant = await (await Api.superAdmin()).add('sys/tenant', {
      name: '晨光豆坊',
      code,
      primaryColor: '#0f8a5f',
      adminUsername: 'boss',
      adminPassword: PASSWORD,
      sandbox: false,
      ...settings,
    });
    return new Api(Number(tenant.id), code).signIn('boss');
  }

  async signIn(username: string, password = PASSWORD): Promise<Api> {
    const visitor = new Api(this.tenantId, this.code);
    const { token, userInfo } = await visitor.call<LoginOut>('POST', 'sys/login', {
      username,
      password,
    });
    return new Api(this.tenantId, this.code, token, userInfo.id);
  }

  async call<T>(method: string, path: string, body?: Values): Promise<T> {
    const response = await fetch(`${ORIGIN}/jeecg-boot/${path}`, {
      method,
      headers: {
        'Content-Type': 'application/json',
        'X-Tenant-Id': String(this.tenantId),
        ...(this.token && { 'X-Access-Token': this.token }),
      },
      body: JSON.stringify(body),
    });
    const { success, message, result } = await response.json();
    if (!success) throw new Error(`${method} ${path}: ${message}`);
    return result;
  }

  add(base: string, values: Values): Promise<Row> {
    return this.call('POST', `${base}/add`, values);
  }

  async list(base: string, query = ''): Promise<Row[]> {
    return (await this.call<Paged<Row>>('GET', `${base}/list?pageSize=1000&${query}`)).records;
  }

  addUser(username: string, realname: string, roles: Row[] = []): Promise<Row> {
    const selectedroles = roles.map(({ id }) => id);
    return this.add('sys/user', { username, realname, password: PASSWORD, selectedroles });
  }

  /** Makes a user who is named after their one default role, and signs them in. */
  async staff(role: string, more: Values = {}): Promise<Api> {
    const user = {
      username: role,
      realname: role,
      password: PASSWORD,
      selectedroles: role,
      ...more,
    };
    await this.add('sys/user', user);
    return this.signIn(user.username);
  }

  async addRole(roleName: string, roleCode: string, permissions: string[]): Promise<Row> {
    const role = await this.add('sys/role', { roleName, roleCode, scope: 'all' });
    const grants = { roleId: role.id, permissionIds: permissions.join(','), lastpermissionIds: '' };
    await this.call('POST', 'sys/permission/saveRolePermission', grants);
    return role;
  }

  async addModels(): Promise<void> {
    await this.add('product/machine', { code: 'DJ-200', name: '商用豆浆机', priceFen: 1_280_000 });
    await this.add('product/machine', { code: 'KF-80', name: '现磨咖啡机', priceFen: 2_360_000 });
  }

  /** Adds 配件 P-01, P-02 and so on, each costing a yuan more than the last. */
  async addParts(count: number): Promise<void> {
    for (let number = 1; number <= count; number++) {
      const code = `P-${String(number).padStart(2, '0')}`;
      await this.add('product/part', {
        code,
        name: `滤网 ${number} 号`,
        unit: '个',
        priceFen: number * 100,
      });
    }
  }
}
